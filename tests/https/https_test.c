// A server is believed only if a trusted authority vouches for its name. serve.sh gives the arguments.
#include "support/stage.h"
#include "support/temp_folder.h"

static const char *port, *certificates;

// With no `authority`, the system's are trusted. Its file is copied to a name that no code page holds.
static bell_result load_from(stage *scene, const char *folder, const char *host, const char *authority,
                             bell_clip *clip) {
    const test_path copy = path_join(folder, "доверие 信頼.pem");
    bell_http_options options = bell_http_defaults();
    options.timeout_seconds = 30;
    if (authority) {
        const file_content content = file_read(path_join(certificates, authority).text);
        file_write(copy.text, content.bytes, content.byte_count);
        free(content.bytes);
        options.certificate_file = copy.text;
    }
    assert_ok(bell_enable_http(scene->engine, &options));
    char url[64];
    snprintf(url, sizeof url, "https://%s:%s/loop.wav", host, port);
    return bell_clip_load(scene->engine, url, NULL, clip);
}

static void check_believed(const char *folder, const char *authority) {
    stage *fetched = stage_open(), *local = stage_open();
    bell_clip clip;
    if (load_from(fetched, folder, "localhost", authority, &clip) != BELL_OK)
        fail_msg("%s", bell_last_error(fetched->engine)->message);
    stage_play(fetched, clip, NULL);
    stage_run(fetched, 10 * TICK);
    assert_ok(bell_clip_load(local->engine, TEST_DATA "/audio-files/gapless/loop.wav", NULL, &clip));
    stage_play(local, clip, NULL);
    stage_run(local, 10 * TICK);
    assert_true(fetched->samples[2 * TICK] != 0);
    assert_memory_equal(fetched->samples, local->samples, sizeof(float) * 2 * 10 * TICK);
    stage_close(fetched);
    stage_close(local);
}

static void check_refused(const char *folder, const char *host, const char *authority) {
    stage *scene = stage_open();
    assert_result(load_from(scene, folder, host, authority, &(bell_clip){0}), BELL_ERROR_NETWORK);
    const char *message = bell_last_error(scene->engine)->message;
    print_message("%s\n", message);
    assert_true(strstr(message, "cert") || strstr(message, "CERT") || strstr(message, "Cert"));
    stage_close(scene);
}

static void a_sound_from_a_trusted_server_is_that_of_its_file(void **state) {
    check_believed(*state, "authority.pem");
}

static void another_authority_is_refused(void **state) {
    check_refused(*state, "localhost", "stranger.pem");
}

static void the_system_does_not_know_the_authority(void **state) {
    check_refused(*state, "localhost", NULL);
}

static void another_name_is_refused(void **state) {
    check_refused(*state, "127.0.0.1", "authority.pem");
}

#ifdef _WIN32
#include <windows.h>

#include <wincrypt.h>

static const CERT_CONTEXT *installed;

// Wine's roots are those of its prefix. On Windows itself they are the user's, and no test may add one.
static int install_authority(void **state) {
    if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version"))
        return temp_folder_setup(state);
    const file_content text = file_read(path_join(certificates, "authority.pem").text);
    BYTE bytes[4096];
    DWORD byte_count = sizeof bytes;
    assert_true(CryptStringToBinaryA((char *)text.bytes, 0, CRYPT_STRING_BASE64HEADER, bytes, &byte_count,
                                     NULL, NULL));
    free(text.bytes);
    HCERTSTORE roots =
        CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
    assert_true(CertAddEncodedCertificateToStore(roots, X509_ASN_ENCODING, bytes, byte_count,
                                                 CERT_STORE_ADD_ALWAYS, &installed));
    CertControlStore(roots, 0, CERT_STORE_CTRL_COMMIT, NULL);
    CertCloseStore(roots, 0);
    return temp_folder_setup(state);
}

static int remove_authority(void **state) {
    return (installed && !CertDeleteCertificateFromStore(installed)) || temp_folder_teardown(state);
}

static void an_authority_of_the_systems_is_believed_for_the_right_name(void **state) {
    if (!installed)
        skip();
    check_believed(*state, NULL);
    check_refused(*state, "127.0.0.1", NULL);
}
#endif

int main(int word_count, char **words) {
    if (word_count < 3)
        return 2;
    port = words[word_count - 2];
    certificates = words[word_count - 1];
#ifdef _WIN32
    // A process reads the system's roots once, so this is a run of its own.
    const struct CMUnitTest with_root[] = {cmocka_unit_test_setup_teardown(
        an_authority_of_the_systems_is_believed_for_the_right_name, install_authority, remove_authority)};
    if (strcmp(words[1], "--with-root") == 0)
        return cmocka_run_group_tests(with_root, NULL, NULL);
#endif
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_sound_from_a_trusted_server_is_that_of_its_file),
        temp_folder_test(another_authority_is_refused),
        temp_folder_test(the_system_does_not_know_the_authority),
        temp_folder_test(another_name_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
