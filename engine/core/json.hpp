#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/rational.hpp"

namespace croupier {

/// Keys keep the order in which they were written, which is the order people read them in.
using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string json_text(const Json& value);

/// Nothing if `text` is not JSON, or nests too deep to be copied and printed, which recurse.
std::optional<Json> parse_json(std::string_view text);

/// Null if `object` has no such member, or is no object. Null reads as an empty list or object.
const Json& member(const Json& object, const char* key);

/// An integer, or else a fraction in a string.
Json amount_json(const Rational& amount);

/// A list of strings.
Json fraction_texts(const std::vector<Rational>& fractions);

}  // namespace croupier
