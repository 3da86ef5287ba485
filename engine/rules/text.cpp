#include "engine/rules/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "engine/core/error.hpp"

namespace croupier {
namespace {

constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kDosEndOfFile = 0x1A;
constexpr char32_t kReplacement = 0xFFFD;

bool is_surrogate(char32_t unit) { return unit >= 0xD800 && unit <= 0xDFFF; }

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

std::u32string from_utf16(std::string_view bytes, bool big_endian) {
  std::u32string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const char32_t high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
    const char32_t unit = high << 8 | static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    if (unit >> 10 == 0x37 && !text.empty() && text.back() >> 10 == 0x36) {
      text.back() = 0x10000 + ((text.back() & 0x3FF) << 10 | (unit & 0x3FF));
    } else {
      text += unit;
    }
  }
  std::ranges::replace_if(text, is_surrogate, kReplacement);
  return text;
}

std::u32string from_any_encoding(std::string_view bytes) {
  // Without a mark, UTF-16 shows in the zero half of its first letter.
  const bool long_enough = bytes.size() >= 2;
  if (bytes.starts_with("\xFF\xFE") || (long_enough && bytes[1] == 0)) {
    return from_utf16(bytes, false);
  }
  if (bytes.starts_with("\xFE\xFF") || (long_enough && bytes[0] == 0)) {
    return from_utf16(bytes, true);
  }
  return to_code_points(bytes);
}

[[noreturn]] void refuse_unreadable(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw FileError(fmt::format("cannot read {}: {}; check the path", excerpt(path, 200), cause));
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::u32string text;
  char32_t previous = 0;
  for (const char32_t letter : from_any_encoding(bytes)) {
    const bool dropped = letter == kByteOrderMark || (letter == '\n' && previous == '\r');
    if (!dropped) text += letter == '\r' ? U'\n' : letter;
    previous = letter;
  }
  if (text.ends_with(kDosEndOfFile)) text.pop_back();
  return to_utf8(text);
}

std::string read_text_file(const std::string& path, std::size_t most_megabytes) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse_unreadable(path);

  // Read in pieces, as a pipe has no size to ask for.
  std::string bytes;
  std::array<char, 1 << 14> piece{};
  while (std::feof(file.get()) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) refuse_unreadable(path);
    if (bytes.size() > most_megabytes << 20) {
      throw UsageError(fmt::format("{} is past the limit of {} MB; check that it is the right file",
                                   excerpt(path, 200), most_megabytes));
    }
  }
  return decode_text(bytes);
}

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

std::string excerpt(std::string_view text, std::size_t most_letters) {
  std::u32string letters;
  while (!text.empty() && letters.size() < most_letters) letters += take_letter(text);
  std::ranges::replace_if(letters, is_control, U'?');
  return to_utf8(letters) + (text.empty() ? "" : "...");
}

}  // namespace croupier
