// Sums the squares up to its input, with a thread for each of 192 terms and a deep recursion.
#include <future>
#include <iostream>
#include <thread>
#include <vector>

static long depth(long n) {
    volatile char frame[64] = {1};
    return n ? depth(n - 1) + frame[0] : 0;
}

int main() {
    long last, sum = depth(200000) - 200000;
    std::cin >> last;
    std::vector<std::future<long>> terms;
    for (long n = 0; n < 192; n++)
        terms.push_back(std::async(std::launch::async, [=] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            return n <= last ? n * n : 0;
        }));
    for (auto &term : terms) sum += term.get();
    std::cout << sum << "\n";
}
