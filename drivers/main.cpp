#include "drivers/cli/command_line.hpp"
#include "kernels/catalogue.hpp"

int main(int argc, char** argv) {
  return croupier::run_command_line(argc, argv, croupier::built_in_games());
}
