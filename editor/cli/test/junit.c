// The results as JUnit XML, with a suite for each file.
#include "editor/cli/test/cases.h"
#include "runtime/base/file.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"

#include <stdio.h>

// XML has no way to write most control characters, U+FFFE, U+FFFF or bytes that are no UTF-8.
static void put_text(TdBuffer *out, const char *text, size_t left, bool in_attribute) {
    for (size_t size; left; text += size, left -= size) {
        size = td_utf8_length(text, left);
        unsigned char first = (unsigned char)*text;
        bool is_blank = first == '\n' || first == '\t' || first == '\r';
        if (!size || (first < ' ' && !is_blank) ||
            (size == 3 && !memcmp(text, "\xef\xbf", 2) && (unsigned char)text[2] >= 0xbe))
            td_buffer_format(out, "\xef\xbf\xbd");
        else if (strchr("<>&", first) || (in_attribute && (is_blank || first == '"')))
            td_buffer_format(out, "&#%d;", first);
        else
            td_buffer_write(out, text, size);
        size += !size;
    }
}

static void put_attribute(TdBuffer *out, const char *name, const char *value) {
    td_buffer_format(out, " %s=\"", name);
    put_text(out, value, strlen(value), true);
    td_buffer_format(out, "\"");
}

static void put_time(TdBuffer *out, double seconds) {
    unsigned milliseconds = (unsigned)(seconds * 1000 + 0.5);
    td_buffer_format(out, " time=\"%u.%03u\"", milliseconds / 1000, milliseconds % 1000);
}

static void put_counts(TdBuffer *out, const TdTestCase *cases, size_t count) {
    size_t failed = 0, skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failed += cases[i].verdict == TD_TEST_FAILED;
        skipped += cases[i].verdict == TD_TEST_SKIPPED;
    }
    td_buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\"", count,
                     failed, skipped);
}

static void put_case(TdBuffer *out, const TdTestCase *test) {
    td_buffer_format(out, "    <testcase");
    put_attribute(out, "name", test->name);
    put_attribute(out, "classname", test->file);
    put_attribute(out, "file", test->file);
    if (test->line)
        td_buffer_format(out, " line=\"%d\"", test->line);
    put_time(out, test->seconds);
    td_buffer_format(out, ">");
    if (test->verdict != TD_TEST_PASSED) {
        char text[TD_ERROR_TEXT_SIZE];
        const char *element = test->verdict == TD_TEST_FAILED ? "failure" : "skipped";
        td_error_text(&test->error, text);
        td_buffer_format(out, "<%s", element);
        put_attribute(out, "message", text);
        td_buffer_format(out, ">");
        put_text(out, text, strlen(text), false);
        td_buffer_format(out, "</%s>", element);
    }
    if (test->output.size) {
        td_buffer_format(out, "<system-out>");
        put_text(out, (const char *)test->output.bytes, test->output.size, false);
        td_buffer_format(out, "</system-out>");
    }
    td_buffer_format(out, "</testcase>\n");
}

static bool write_with_folder(const char *path, const TdBuffer *out, TdError *error) {
    char folder[TD_PATH_SIZE];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(td_path_name(path) - path), path);
    return (!*folder || td_folder_make(folder, error)) &&
           td_file_write(path, out->bytes, out->size, error);
}

bool td_tests_write_junit(const TdTestSuite *suite, double seconds, const char *path,
                          TdError *error) {
    const TdTestCase *cases = suite->cases.items;
    TdBuffer out = {0};
    td_buffer_format(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    put_attribute(&out, "name", td_resource_name(suite->game));
    put_counts(&out, cases, suite->cases.count);
    put_time(&out, seconds);
    td_buffer_format(&out, ">\n");
    for (size_t first = 0, end = 0; first < suite->cases.count; first = end) {
        double spent = 0;
        for (; end < suite->cases.count && cases[end].file == cases[first].file; end++)
            spent += cases[end].seconds;
        td_buffer_format(&out, "  <testsuite");
        put_attribute(&out, "name", cases[first].file);
        put_counts(&out, cases + first, end - first);
        put_time(&out, spent);
        td_buffer_format(&out, ">\n");
        for (size_t i = first; i < end; i++)
            put_case(&out, &cases[i]);
        td_buffer_format(&out, "  </testsuite>\n");
    }
    td_buffer_format(&out, "</testsuites>\n");
    bool ok = out.failed ? td_fail_memory(error) : write_with_folder(path, &out, error);
    td_buffer_free(&out);
    return ok;
}
