#include "engine/core/json.hpp"

namespace croupier {
namespace {

constexpr int kDeepestJson = 1000;

// The parser's callback could count too, but it makes a list of objects take quadratic time.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth < kDeepestJson; ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == '[' || text[i] == '{') {
      ++depth;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
  return depth == kDeepestJson;
}

}  // namespace

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Json> parse_json(std::string_view text) {
  if (nests_too_deep(text)) return std::nullopt;
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded()) return std::nullopt;
  return std::make_optional(std::move(value));
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found != object.end() ? *found : absent;
}

Json amount_json(const Rational& amount) {
  if (amount.get_den() == 1 && amount.get_num().fits_slong_p()) return amount.get_num().get_si();
  return to_string(amount);
}

Json fraction_texts(const std::vector<Rational>& fractions) {
  Json texts = Json::array();
  for (const Rational& fraction : fractions) texts.push_back(to_string(fraction));
  return texts;
}

}  // namespace croupier
