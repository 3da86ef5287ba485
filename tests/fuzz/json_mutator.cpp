#include "tests/fuzz/json_mutator.hpp"

#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace croupier {
namespace {

void list_parts(Json& value, std::vector<Json*>& parts) {
  parts.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& part : value) list_parts(part, parts);
}

Json edge_value(std::size_t choice) {
  static const Json values = Json::parse(R"([
    null, true, [], {}, 0, 1, -1, 2, 255, 4096, 4294967296, 1000000000000000, 9223372036854775807,
    18446744073709551615, -9223372036854775808, 0.0, -0.5, 1e-300, 1e308, -1e308,
    "", "0", "1", "-1", "1/3", "1e999", "-1e999", "1e-999", "null", "[]", "{}", "[[]]", "a, b"])");
  return values[choice % values.size()];
}

void mutate_text(std::string& text, std::minstd_rand& chance) {
  // A document holds rules, strategies and traces as JSON texts.
  if (std::optional<Json> inner = parse_json(text); inner && inner->is_structured()) {
    mutate_json(*inner, static_cast<unsigned>(chance()));
    text = json_text(*inner);
    return;
  }
  const std::size_t size = text.size();
  text.resize(size + 16);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
}

void mutate_members(Json& value, std::minstd_rand& chance) {
  const auto part = std::next(value.begin(), static_cast<long>(chance() % value.size()));
  if (chance() % 2 == 0) {
    value.erase(part);
  } else if (Json copy = *part; value.is_array()) {
    value.push_back(std::move(copy));
  } else {
    std::string key = part.key();
    mutate_text(key, chance);
    value[key] = std::move(copy);
  }
}

}  // namespace

void mutate_json(Json& value, unsigned seed) {
  std::minstd_rand chance(seed);
  std::vector<Json*> parts;
  list_parts(value, parts);
  Json& part = *parts[chance() % parts.size()];
  const auto way = chance() % 5;
  if (way == 0) {
    part = Json(*parts[chance() % parts.size()]);
  } else if (way <= 2 && part.is_string()) {
    mutate_text(part.get_ref<std::string&>(), chance);
  } else if (way <= 2 && part.is_number_integer()) {
    part = part.get<std::uint64_t>() + (way == 1 ? 1 : UINT64_MAX);
  } else if (part.is_structured() && !part.empty() && way <= 3) {
    mutate_members(part, chance);
  } else {
    part = edge_value(chance());
  }
}

}  // namespace croupier
