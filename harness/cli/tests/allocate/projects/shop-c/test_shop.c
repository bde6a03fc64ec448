#include <string.h>

int total(const int *prices, int count);

int main(int count, char **names) {
    const int prices[] = {1, -2, 3};
    for (int i = 1; i < count; i++) {
        int passes = strcmp(names[i], "three") == 0 ? total(prices, 3) == 4 : total(prices, 0) == 0;
        if (!passes) return 1;
    }
    return 0;
}
