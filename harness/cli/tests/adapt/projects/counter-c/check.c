#include <stdio.h>

extern int total, peak;
void add(int n);

int main(int argc, char **argv) {
    add(3);
    add(-1);
    FILE *report = fopen(argc > 1 ? argv[1] : "/dev/null", "w");
    fprintf(report, "<testsuite><testcase name='sums'>%s</testcase>", total == 2 ? "" : "<failure/>");
    fprintf(report, "<testcase name='peaks'>%s</testcase></testsuite>", peak == 3 ? "" : "<failure/>");
    return fclose(report) || total != 2 || peak != 3;
}
