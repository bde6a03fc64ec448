#include <iostream>
#include <vector>

#define TEST(suite, name) void suite##_##name(int& failures)
#define EXPECT_EQ(a, b) \
    if ((a) != (b)) std::cout << __FILE__ << ":" << __LINE__ << ": Failure\nWhich is: " << (a) << "\n", failures++

TEST(List, Size) {
    std::vector<int> list;  // stays
    list.push_back(1);      // stays
    list.reserve(9);
    EXPECT_EQ(list.size(), 2u);  // stays
    EXPECT_EQ(7, 8);
}

int main() {
    int failures = 0;
    List_Size(failures);
    return failures;
}
