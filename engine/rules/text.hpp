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

/// A byte that is not part of valid UTF-8 is read as Windows-1252.
std::u32string to_code_points(std::string_view text);
std::string to_utf8(std::u32string_view text);

/// A space of any width, or a tab.
bool is_blank(char32_t letter);
bool is_control(char32_t letter);
std::string trim(std::string_view text);

/// A user's text, cut short and without control characters, so that a message stays one line.
std::string excerpt(std::string_view text, std::size_t most_letters = 60);

}  // namespace croupier
