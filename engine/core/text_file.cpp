#include "engine/core/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace croupier {
namespace {

constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kDosEndOfFile = 0x1A;
constexpr char32_t kReplacement = 0xFFFD;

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

}  // namespace croupier
