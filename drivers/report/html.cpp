#include "drivers/report/html.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/core/text.hpp"

namespace croupier::report {

Html::Html(std::string_view text) {
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': source_ += "&amp;"; break;
      case '<': source_ += "&lt;"; break;
      case '>': source_ += "&gt;"; break;
      case '"': source_ += "&quot;"; break;
      case '\'': source_ += "&#39;"; break;
      default: source_ += letter;
    }
  }
}

std::string Html::number_source(double number) {
  return std::isfinite(number) ? fmt::format("{:.10g}", std::round(number * 100) / 100) : "0";
}

Html Html::fill(std::string_view markup, std::initializer_list<Html> parts) {
  Html whole;
  for (const Html& part : parts) {
    const std::size_t hole = markup.find("{}");
    whole.source_.append(markup.substr(0, hole)).append(part.source_);
    markup.remove_prefix(hole + 2);
  }
  whole.source_ += markup;
  return whole;
}

}  // namespace croupier::report
