#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace croupier {

/// UTF-8 with `\n` line ends, from UTF-8, UTF-16 or Windows-1252 (and so Latin-1), with or without
/// a byte-order mark, and with any system's line ends.
std::string decode_text(std::string_view bytes);

/// The decoded content of a file. Refuses one of more than `most_megabytes`.
std::string read_text_file(const std::string& path, std::size_t most_megabytes);

}  // namespace croupier
