// Follows a page of the manual as its reader would, in the test's folder. What the page's fenced
// blocks mean is in docs/contributing.md.
#pragma once

#include "tests/support/test.h"

typedef struct TestPage {
    const char *path;
    const char *rest; // the text that has not been followed yet
    int line;         // the number of the last line that was read
} TestPage;

// Opens docs/NAME.
TestPage test_page_open(const char *name);

// Does what the page says, up to the line that is `heading`, or with NULL to its end. It is a
// failure if that has nothing to do.
void test_page_follow(TestPage *page, const char *heading);

// The next line without its end, or NULL after the last.
const char *test_page_line(TestPage *page);
