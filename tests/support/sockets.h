// Berkeley sockets and the environment, with POSIX's spelling for what Winsock spells otherwise.
#ifndef TEST_SUPPORT_SOCKETS_H
#define TEST_SUPPORT_SOCKETS_H

#include <stdbool.h>
#include <stdlib.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>

#define MSG_NOSIGNAL 0
#define socket_close closesocket
#define sockets_start() (WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}) == 0)
#define sockets_end() WSACleanup()
#define poll WSAPoll
#define setenv(name, value, replaces) _putenv_s(name, value)
#else
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define socket_close close
#define sockets_start() true
#define sockets_end() ((void)0)
#endif

#endif
