#include "engine/core/text.hpp"

#include <algorithm>
#include <array>

namespace croupier {
namespace {

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u32string_view kFrom0x80 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

/// Takes one letter off the front of `text`.
char32_t take_letter(std::string_view& text) {
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length =
      lead >= 0xF8 ? 1 : 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
  bool valid = length > 1 && length <= text.size();
  char32_t letter = lead & (0x7F >> length);
  for (std::size_t i = 1; valid && i < length; ++i) {
    valid = (text[i] & 0xC0) == 0x80;
    letter = letter << 6 | (text[i] & 0x3F);
  }
  valid = valid && letter >= kLeastOfLength[length] && letter <= 0x10FFFF && !is_surrogate(letter);
  text.remove_prefix(valid ? length : 1);
  return valid ? letter : from_windows_1252(lead);
}

}  // namespace

std::u32string to_code_points(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) letters += take_letter(text);
  return letters;
}

std::string to_utf8(std::u32string_view text) {
  constexpr std::array<char32_t, 4> kLead{0, 0xC0, 0xE0, 0xF0};
  std::string bytes;
  for (const char32_t letter : text) {
    int more = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
    bytes += static_cast<char>(kLead[more] | letter >> 6 * more);
    while (more-- > 0) bytes += static_cast<char>(0x80 | (letter >> 6 * more & 0x3F));
  }
  return bytes;
}

bool is_surrogate(char32_t unit) { return unit >= 0xD800 && unit <= 0xDFFF; }

bool is_blank(char32_t letter) {
  return letter == ' ' || letter == '\t' || letter == 0xA0 ||
         (letter >= 0x2000 && letter <= 0x200B) || letter == 0x202F || letter == 0x3000;
}

bool is_control(char32_t letter) { return letter < 0x20 || (letter >= 0x7F && letter < 0xA0); }

std::string trim(std::string_view text) {
  const std::u32string letters = to_code_points(text);
  std::u32string_view rest = letters;
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  while (!rest.empty() && is_blank(rest.back())) rest.remove_suffix(1);
  return to_utf8(rest);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string printable(std::string_view text) { return excerpt(text, text.size()); }

std::string excerpt(std::string_view text, std::size_t most_letters) {
  std::u32string letters;
  while (!text.empty() && letters.size() < most_letters) letters += take_letter(text);
  std::ranges::replace_if(letters, is_control, U'?');
  return to_utf8(letters) + (text.empty() ? "" : "...");
}

}  // namespace croupier
