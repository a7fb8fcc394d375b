// URLs as byte sources, against a loopback server that misbehaves in each known way.
// Needs: HTTP
#include "base/maths.h"
#include "base/random.h"
#include "host/host.h"
#include "support/mocks/web_server.h"
#include "support/stage.h"

#include <stdio.h>

enum {
    FILE_BYTES = 1300000,
    STEP = 32768,
    FAR = 700000,
};

typedef struct rig {
    void *folder;
    web_server *server;
    stage *scene;
    uint8_t content[FILE_BYTES], got[FILE_BYTES];
    source_watch watch;
    bell_error error;
} rig;

static int setup(void **state) {
    rig *it = *state = calloc(1, sizeof *it);
    temp_folder_setup(&it->folder);
    random_source random = {1};
    for (size_t i = 0; i < FILE_BYTES; i++)
        it->content[i] = (uint8_t)bell_random_bits(&random);
    file_write(path_join(it->folder, "file").text, it->content, FILE_BYTES);
    it->server = web_server_start(it->folder);
    it->scene = stage_open();
    return bell_enable_http(it->scene->engine, NULL);
}

static int teardown(void **state) {
    rig *it = *state;
    stage_close(it->scene);
    web_server_stop(it->server);
    temp_folder_teardown(&it->folder);
    free(it);
    return 0;
}

static bell_result try_open(rig *it, const char *name, byte_source **source) {
    return bell_url_source_open(it->scene->engine->host->http, web_server_url(it->server, name).text,
                                SOURCE_FOR_STREAMING, HTTP_STREAM_READ_AHEAD, &it->watch, source, &it->error);
}

static byte_source *open_name(rig *it, const char *name) {
    byte_source *source;
    assert_ok(try_open(it, name, &source));
    return source;
}

static void check_bytes(rig *it, byte_source *source, size_t offset, size_t byte_count) {
    memset(it->got, 0, byte_count);
    assert_ok(source->read(source, offset, it->got, byte_count, &it->error));
    assert_true(memcmp(it->got, it->content + offset, byte_count) == 0);
}

static void check_refused(rig *it, const char *name, bell_result code, const char *words) {
    byte_source *source;
    const bell_result result = try_open(it, name, &source);
    assert_contains(it->error.message, words);
    assert_result(result, code);
}

static void reading_in_order_fetches_each_byte_once_on_one_connection(void **state) {
    rig *it = *state;
    byte_source *source = open_name(it, "file");
    assert_int_equal(source->byte_count, FILE_BYTES);
    for (size_t offset = 0; offset < FILE_BYTES; offset += 26000)
        check_bytes(it, source, offset, 26000);
    assert_int_equal(it->watch.byte_count, FILE_BYTES);
    assert_int_equal(it->watch.read_count, FILE_BYTES / HTTP_STREAM_READ_AHEAD + 1);
    assert_int_equal(it->server->request_count, it->watch.read_count);
    source->close(source);
    source = open_name(it, "file");
    assert_int_equal(it->server->connection_count, 1);
    source->close(source);
}

static void any_range_reads_right_and_a_jump_fetches_no_more(void **state) {
    rig *it = *state;
    byte_source *source = open_name(it, "file");
    check_bytes(it, source, FAR, STEP);
    assert_int_equal(it->watch.byte_count, HTTP_STREAM_READ_AHEAD + STEP);
    random_source random = {2};
    for (size_t i = 0, offset = 0; i < 100; i++) {
        offset = i % 3 ? offset : bell_random_below(&random, FILE_BYTES);
        const size_t count = bell_min64(bell_random_below(&random, 200000), FILE_BYTES - offset);
        check_bytes(it, source, offset, count);
        offset += count;
    }
    check_bytes(it, source, 0, FILE_BYTES);
    check_bytes(it, source, FILE_BYTES - 1, 1);
    source->close(source);
}

static void files_shorter_than_the_first_request_open(void **state) {
    rig *it = *state;
    for (size_t byte_count = 0; byte_count < 3; byte_count++) {
        file_write(path_join(it->folder, "tiny").text, it->content, byte_count);
        byte_source *source = open_name(it, "tiny");
        assert_int_equal(source->byte_count, byte_count);
        check_bytes(it, source, 0, byte_count);
        source->close(source);
    }
}

static void each_wrong_reply_is_named_and_not_retried(void **state) {
    static const struct {
        const char *words;
        web_fault fault;
        bool is_seen_in_head;
    } cases[] = {
        {"answered 200", WEB_IGNORES_RANGE, true},
        {"wrong Content-Range: the server answered \"bytes 700001-", WEB_SHIFTS_RANGE, true},
        {"wrong Content-Range", WEB_NARROWS_RANGE, true},
        {"wrong Content-Range", WEB_OMITS_RANGE, true},
        {"wrong Content-Range", WEB_HIDES_TOTAL, true},
        {"had 1300000 bytes and now has 1300001", WEB_CHANGES_TOTAL, true},
        {"ETag", WEB_CHANGES_TAG, true},
        {"gzip", WEB_COMPRESSES, true},
        {"oversized", WEB_ANNOUNCES_MORE, true},
        {"denies access (HTTP 403)", WEB_DENIES, true},
        {"oversized", WEB_SENDS_MORE, false},
    };
    rig *it = *state;
    byte_source *source = open_name(it, "file");
    for (size_t i = 0; i < BELL_COUNT_OF(cases); i++) {
        const uint64_t requests = it->server->request_count, bytes = it->watch.byte_count;
        it->server->fault = cases[i].fault;
        it->got[STEP] = 77;
        assert_result(source->read(source, FAR, it->got, STEP, &it->error), BELL_ERROR_NETWORK);
        assert_contains(it->error.message, cases[i].words);
        assert_int_equal(it->server->request_count, requests + 1);
        assert_int_equal(it->watch.byte_count == bytes, cases[i].is_seen_in_head);
        assert_int_equal(it->got[STEP], 77);
        it->server->fault = WEB_HONEST;
        check_bytes(it, source, FAR, STEP);
    }
    source->close(source);
}

static void a_reply_that_is_cut_is_taken_up_where_it_ended_until_that_brings_nothing(void **state) {
    rig *it = *state;
    byte_source *source = open_name(it, "file");
    it->server->faulty_count = 2;
    it->server->fault = WEB_CUTS_BODY;
    check_bytes(it, source, FAR, STEP);
    assert_int_equal(it->watch.byte_count, HTTP_STREAM_READ_AHEAD + STEP);
    assert_int_equal(it->watch.read_count, 4);
    it->server->fault = WEB_SENDS_LESS;
    assert_result(source->read(source, FAR, it->got, STEP, &it->error), BELL_ERROR_NETWORK);
    assert_contains(it->error.message, "short reply: it ended after");
    source->close(source);
}

static void a_failed_read_ahead_leaves_no_wrong_bytes_behind(void **state) {
    rig *it = *state;
    byte_source *source = open_name(it, "file");
    check_bytes(it, source, 0, HTTP_STREAM_READ_AHEAD);
    it->server->fault = WEB_CUTS_BODY;
    assert_result(source->read(source, HTTP_STREAM_READ_AHEAD, it->got, STEP, NULL), BELL_ERROR_NETWORK);
    it->server->fault = WEB_HONEST;
    check_bytes(it, source, 0, STEP);
    source->close(source);
}

static void a_missing_or_shortened_file_is_named(void **state) {
    rig *it = *state;
    check_refused(it, "nothing", BELL_ERROR_NOT_FOUND, "HTTP 404");
    check_refused(it, "door slam.wav", BELL_ERROR_ARGUMENT, "malformed");
    byte_source *source = open_name(it, "file");
    file_write(path_join(it->folder, "file").text, it->content, 100);
    assert_result(source->read(source, FAR, it->got, STEP, &it->error), BELL_ERROR_NETWORK);
    assert_contains(it->error.message, "HTTP 416");
    source->close(source);
}

static void redirects_are_followed_but_only_over_http(void **state) {
    rig *it = *state;
    byte_source *source = open_name(it, "moved/moved/file");
    check_bytes(it, source, FAR, STEP);
    source->close(source);
    check_refused(it, "to-file/file", BELL_ERROR_NETWORK, "\"file");
    check_refused(it, "moved//[", BELL_ERROR_NETWORK, "redirects to \"//[\"");
    check_refused(it, "circle", BELL_ERROR_NETWORK, "redirects");
    char url[1100];
    snprintf(url, sizeof url, "file://%s/file", (char *)it->folder);
    assert_result(
        bell_url_source_open(it->scene->engine->host->http, url, SOURCE_FOR_LOADING, 0, NULL, &source, NULL),
        BELL_ERROR_ARGUMENT);
}

static void a_connection_that_was_closed_while_idle_is_replaced(void **state) {
    rig *it = *state;
    it->server->fault = WEB_HANGS_UP;
    byte_source *source = open_name(it, "file");
    web_server_await(&it->server->open_count, 0);
    check_bytes(it, source, FAR, STEP);
    assert_int_equal(it->server->request_count, 2);
    source->close(source);
}

static void a_stalled_server_times_out(void **state) {
    rig *it = *state;
    bell_http_options options = bell_http_defaults();
    assert_near(options.timeout_seconds, 10, 0);
    options.timeout_seconds = 0.05f;
    stage_close(it->scene);
    it->scene = stage_open();
    assert_ok(bell_enable_http(it->scene->engine, &options));
    for (web_fault fault = WEB_STALLS; fault <= WEB_STALLS_IN_BODY; fault++) {
        it->server->fault = fault;
        check_refused(it, "file", BELL_ERROR_NETWORK, "timed out after 0.05 s");
    }
    assert_between(it->watch.read_count, 2, 8);
}

typedef struct reader {
    byte_source *source;
    source_watch watch;
    pthread_t thread;
    bell_result result;
    uint8_t got[100];
} reader;

static void *read_far(void *user) {
    reader *self = user;
    self->result = self->source->read(self->source, FAR, self->got, sizeof self->got, NULL);
    return NULL;
}

static void cancel(reader *self) {
    self->watch.is_cancelled = true;
    pthread_join(self->thread, NULL);
    assert_result(self->result, BELL_ERROR_CANCELLED);
    self->watch.is_cancelled = false;
}

static void eight_reads_run_at_once_and_any_read_can_be_cancelled(void **state) {
    rig *it = *state;
    reader readers[12] = {0};
    for (size_t i = 0; i < 12; i++)
        assert_ok(bell_url_source_open(it->scene->engine->host->http, web_server_url(it->server, "file").text,
                                       SOURCE_FOR_STREAMING, 0, &readers[i].watch, &readers[i].source, NULL));
    it->server->fault = WEB_STALLS;
    for (unsigned i = 0; i < 12; i++) {
        pthread_create(&readers[i].thread, NULL, read_far, &readers[i]);
        web_server_await(&it->server->stalled_count, bell_min32(i + 1, 8));
    }
    cancel(&readers[11]);
    assert_int_equal(readers[11].watch.read_count, 1);
    cancel(&readers[0]);
    web_server_await(&it->server->request_count, 12 + 9);
    it->server->fault = WEB_HONEST;
    for (size_t i = 0; i < 12; i++) {
        if (i == 0 || i == 11)
            read_far(&readers[i]);
        else
            pthread_join(readers[i].thread, NULL);
        assert_ok(readers[i].result);
        assert_memory_equal(readers[i].got, it->content + FAR, sizeof readers[i].got);
        readers[i].source->close(readers[i].source);
    }
    assert_at_most(it->server->connection_count, 9);
}

static void http_is_off_until_it_is_enabled_once(void **state) {
    rig *it = *state;
    assert_result(bell_enable_http(it->scene->engine, NULL), BELL_ERROR_STATE);
    stage_close(it->scene);
    it->scene = stage_open();
    bell_http_options options = bell_http_defaults();
    options.timeout_seconds = NAN;
    assert_result(bell_enable_http(it->scene->engine, &options), BELL_ERROR_ARGUMENT);
    options = bell_http_defaults();
    options.certificate_file = "authorities.pem";
    for (size_t i = 1; i <= 3; i++) {
        it->scene->memory.refuse_number = it->scene->memory.allocation_count + i;
        assert_result(bell_enable_http(it->scene->engine, &options), BELL_ERROR_MEMORY);
    }
    check_refused(it, "file", BELL_ERROR_STATE, "HTTP is off");
    assert_int_equal(it->server->connection_count, 0);
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(reading_in_order_fetches_each_byte_once_on_one_connection),
        rig_test(any_range_reads_right_and_a_jump_fetches_no_more),
        rig_test(files_shorter_than_the_first_request_open),
        rig_test(each_wrong_reply_is_named_and_not_retried),
        rig_test(a_reply_that_is_cut_is_taken_up_where_it_ended_until_that_brings_nothing),
        rig_test(a_failed_read_ahead_leaves_no_wrong_bytes_behind),
        rig_test(a_missing_or_shortened_file_is_named),
        rig_test(redirects_are_followed_but_only_over_http),
        rig_test(a_connection_that_was_closed_while_idle_is_replaced),
        rig_test(a_stalled_server_times_out),
        rig_test(eight_reads_run_at_once_and_any_read_can_be_cancelled),
        rig_test(http_is_off_until_it_is_enabled_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
