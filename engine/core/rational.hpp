#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace croupier {

using Integer = mpz_class;
using Rational = mpq_class;

// Accumulators count in these, and convert once a batch.
__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// In lowest terms, which GMP's own two-argument constructor does not ensure.
Rational fraction(const Integer& numerator, const Integer& denominator);

Integer to_integer(Int128 value);
Integer binomial(std::uint64_t n, std::uint64_t k);

/// The nearest double. GMP's own conversion truncates.
double to_double(const Rational& value);

/// "16481/2000", or "8" for a whole number.
std::string to_string(const Rational& value);

/// Reads "3", "-1.5", "2.5e9" or "10/3" exactly. Gives nothing for any other text.
std::optional<Rational> parse_rational(std::string_view text);

}  // namespace croupier
