// Checks the certificate of one of libcurl's connections through CryptoAPI.
#include "host/native/http/client.h"

#if BELL_WITH_HTTP && defined(_WIN32)

#include "host/native/http/wine.h"

#define SECURITY_WIN32
#include <schannel.h>
#include <security.h>
#include <strings.h>
#include <wincrypt.h>

enum {
    MAX_HOST_LENGTH = 255
};

static bool is_wine(void) {
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

static bool find_host(const char *url, wchar_t host[MAX_HOST_LENGTH + 1]) {
    CURLU *parts = curl_url();
    char *name = NULL;
    const bool is_found = parts && !curl_url_set(parts, CURLUPART_URL, url, 0) &&
                          !curl_url_get(parts, CURLUPART_HOST, &name, 0) &&
                          MultiByteToWideChar(CP_UTF8, 0, name, -1, host, MAX_HOST_LENGTH + 1);
    curl_free(name);
    curl_url_cleanup(parts);
    return is_found;
}

static bool is_vouched_for(const CERT_CONTEXT *certificate, const char *url) {
    wchar_t host[MAX_HOST_LENGTH + 1];
    char *purpose = szOID_PKIX_KP_SERVER_AUTH;
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted, .RequestedUsage.Usage = {1, &purpose}};
    const CERT_CHAIN_CONTEXT *chain;
    if (!find_host(url, host) ||
        !CertGetCertificateChain(NULL, certificate, NULL, certificate->hCertStore, &wanted, 0, NULL, &chain))
        return false;
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {
        .cbSize = sizeof server, .dwAuthType = AUTHTYPE_SERVER, .pwszServerName = host};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS verdict = {.cbSize = sizeof verdict};
    // Wine's policy passes a chain that ends short of any root.
    const bool is_checked = !chain->TrustStatus.dwErrorStatus &&
                            CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain, &policy, &verdict);
    CertFreeCertificateChain(chain);
    return is_checked && !verdict.dwError;
}

bool bell_wine_has_let_impostor_in(CURL *handle) {
    const struct curl_tlssessioninfo *tls = NULL;
    const char *url = NULL;
    if (!is_wine())
        return false;
    if (curl_easy_getinfo(handle, CURLINFO_EFFECTIVE_URL, &url) || !url ||
        curl_easy_getinfo(handle, CURLINFO_TLS_SSL_PTR, &tls))
        return true;
    if (strncasecmp(url, "https:", 6) != 0 || tls->backend != CURLSSLBACKEND_SCHANNEL)
        return false;
    const CERT_CONTEXT *certificate = NULL;
    if (!tls->internals ||
        QueryContextAttributesW(tls->internals, SECPKG_ATTR_REMOTE_CERT_CONTEXT, (void *)&certificate))
        return true;
    const bool is_trusted = is_vouched_for(certificate, url);
    CertFreeCertificateContext(certificate);
    return !is_trusted;
}

#endif
