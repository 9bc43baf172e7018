// Times lifelib's tile engine under Life, and prints the seconds.
//
//   lifelib_tiles FILE.rle GENERATIONS
//   lifelib_tiles soups COUNT           each until its population is steady, with no census
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>

#include "upattern.h"
#include "soup/hashsoup.h"

// The tiles that apgsearch takes for each instruction set.
#ifdef __AVX512F__
typedef apg::upattern<apg::VTile44, 28, 44> Plane;
#else
typedef apg::upattern<apg::VTile28, 28, 28> Plane;
#endif

template <typename Work> static double seconds_for(Work work) {
    const auto before = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - before;
    return taken.count();
}

static void run_soup(const std::string &id) {
    const int STRIDE = 12, STEADY_FOR = 120, GIVE_UP = 100000;
    Plane plane;
    auto soup = apg::hashsoup(id, "C1");
    plane.insertPattern(soup);
    long population = -1;
    for (int now = 0, changed = 0; now - changed < STEADY_FOR && now < GIVE_UP;) {
        plane.advance(0, 0, STRIDE);
        now += STRIDE;
        const long latest = plane.totalPopulation();
        if (latest != population) changed = now;
        population = latest;
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const std::string subject = argv[1];
    const long count = std::stol(argv[2]);
    if (subject == "soups") {
        std::cout << seconds_for([&] {
            for (long number = 0; number < count; ++number) run_soup("lifebox_" + std::to_string(number));
        });
        return 0;
    }
    std::ifstream rle(subject);
    std::string runs, line;
    while (std::getline(rle, line)) {
        if (line.find_first_of("#=") == std::string::npos) runs += line;
    }
    Plane plane;
    plane.insertPattern(runs);
    std::cout << seconds_for([&] { plane.advance(0, 0, count); });
}
