#include "drivers/report/report.hpp"

namespace croupier {

std::string html_report(const std::vector<ReportedFile>& /*files*/,
                        const Catalogue& /*catalogue*/) {
  throw UsageError("report is not built yet");
}

}  // namespace croupier
