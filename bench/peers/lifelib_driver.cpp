// Runs lifelib through its C++ headers, which is faster than through Python.
//
//     lifelib_driver tiles|hashlife|streamlife FILE GENERATIONS
//     lifelib_driver general-tiles|general-hashlife FILE GENERATIONS RULE       (two states)
//     lifelib_driver aging-tiles|aging-hashlife FILE GENERATIONS RULE           (three states)
//     lifelib_driver census SOUPS
//     lifelib_driver algebra JOB FILE

#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "classifier.h"
#include "pattern2.h"
#include "soup/hashsoup.h"
#include "streamlife.h"
#include "upattern.h"

// lifelib has its taller tile only on AVX-512.
#ifdef __AVX512F__
constexpr int HEIGHT = 44;
#else
constexpr int HEIGHT = 28;
#endif
using Tiles = apg::upattern<apg::VTile<HEIGHT>, 28, HEIGHT>;
// Rules that are not Life-like run only on its general tile, with a layer for each bit of a state.
template <int LAYERS>
using GeneralTiles = apg::upattern<apg::UTile<LAYERS, LAYERS>, 16>;

template <class Tiles>
static void run_tiles(const char* file, uint64_t generations, const char* rule = "b3s23") {
    std::ifstream input(file);
    std::string body, line;
    while (std::getline(input, line)) {
        if (!line.empty() && line[0] != '#' && line[0] != 'x') body += line;
    }
    Tiles tiles;
    tiles.insertPattern(body);
    tiles.advance(apg::rule2int(rule), 0, generations);
    std::cout << "population " << tiles.totalPopulation() << std::endl;
}

static void print_population(apg::pattern& result) {
    // lifelib counts modulo a prime. Two residues give a population below 2^60.
    const uint64_t p = 1073741789, q = 1073741827;
    uint64_t population = result.popcount(p), residue = result.popcount(q);
    while (population % q != residue) population += p;
    std::cout << "population " << population << std::endl;
}

template <class Tree>
static void run_tree(const char* file, uint64_t generations, const char* rule = "b3s23") {
    Tree tree(8000);
    apg::pattern result = apg::pattern(&tree, file).advance(rule, generations);
    print_population(result);
    // Freeing the tables is not part of the work.
    _Exit(0);
}

// The jobs of bench/src/algebra.rs.
static void run_algebra(const std::string& job, const char* file) {
    apg::lifetree<uint32_t, 1> tree(8000);
    apg::pattern pattern(&tree, file), glider(&tree, "bo$2bo$3o!", "b3s23"), block(&tree, "2o$2o!", "b3s23");
    // lifelib reads a macrocell file one row higher than Golly does.
    glider = glider(0, -1);
    apg::pattern square = apg::pattern(&tree, "3o$3o$3o!", "b3s23")(-1, -1);
    apg::pattern halo = block.convolve(square) - block;
    apg::pattern other = job == "union" ? pattern(1001, 777) : glider;
    apg::pattern result(&tree, "", "b3s23");
    std::vector<apg::pattern> forms;
    for (int phase = 0; job == "find" && phase < 4; phase++) {
        for (const char* turn : {"identity", "rcw", "rot180", "rccw"}) forms.push_back(glider[phase](turn, 0, 0));
    }
    std::vector<apg::pattern> matches;
    const auto start = std::chrono::steady_clock::now();
    if (job == "shift") result = pattern(1001, 777);
    if (job == "union" || job == "union-small") result = pattern + other;
    if (job == "match") result = pattern.match(block, halo);
    if (job == "additions") {
        result = pattern;
        for (int i = 0; i < 1000; i++) result += glider(i * 37, i * 11);
    }
    for (int i = 0; job == "trials" && i < 20000; i++) result = pattern + glider(i % 50 * 37, i / 50 * 11);
    for (auto& form : forms) matches.push_back(pattern.match(form, form.convolve(square) - form));
    std::cout << "seconds " << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << "\n";
    // Moved onto a cell of its own glider, no match hides another.
    for (size_t i = 0; i < forms.size(); i++) result += matches[i].convolve(forms[i].onecell());
    print_population(result);
    _Exit(0);
}

// A soup counts as settled once its population has stood still for a while. Nothing is proved.
static void run_census(int soups) {
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::classifier classifier(&tree, "b3s23");
    classifier.gmax = 256;
    std::map<std::string, int64_t> tally;
    for (int soup = 0; soup < soups; soup++) {
        std::vector<apg::bitworld> planes = apg::hashsoup("soup" + std::to_string(soup), "C1");
        Tiles tiles;
        tiles.insertPattern(planes);
        for (int steady = 0, last = -1, looks = 0; steady < 6 && looks < 4000; looks++) {
            tiles.advance(0, 0, 12);
            int population = tiles.totalPopulation();
            steady = population == last ? steady + 1 : 0;
            last = population;
        }
        tiles.decache();
        tiles.advance(0, 1, 8);
        apg::incubator<56, 2 * HEIGHT> incubator;
        apg::copycells(&tiles, &incubator);
        classifier.deeppurge(tally, incubator, nullptr, true, false);
    }
    int64_t objects = 0;
    for (const auto& entry : tally) objects += entry.second;
    std::cout << "objects " << objects << "\nblocks " << tally["xs4_33"] << std::endl;
}

int main(int, char** arguments) {
    using HashLife = apg::lifetree<uint32_t, 1>;
    const std::string job = arguments[1];
    if (job == "census") {
        run_census(std::stoi(arguments[2]));
        return 0;
    }
    if (job == "algebra") run_algebra(arguments[2], arguments[3]);
    const char* file = arguments[2];
    const uint64_t generations = std::stoull(arguments[3]);
    if (job == "tiles") run_tiles<Tiles>(file, generations);
    else if (job == "hashlife") run_tree<HashLife>(file, generations);
    else if (job == "streamlife") run_tree<apg::streamtree<uint32_t, 1>>(file, generations);
    else if (job == "general-tiles") run_tiles<GeneralTiles<1>>(file, generations, arguments[4]);
    else if (job == "general-hashlife") run_tree<HashLife>(file, generations, arguments[4]);
    else if (job == "aging-tiles") run_tiles<GeneralTiles<2>>(file, generations, arguments[4]);
    else if (job == "aging-hashlife") run_tree<apg::lifetree<uint32_t, 2>>(file, generations, arguments[4]);
    else return 2;
}
