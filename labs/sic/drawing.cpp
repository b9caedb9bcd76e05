// `run sic --draw`: the error rate against the SNR, or against the user for recorded signals.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "draw/figures.hpp"
#include "io/errors.hpp"
#include "io/plural.hpp"
#include "sic/parts.hpp"

namespace sic {
namespace {

namespace figures = warpbook::draw;

constexpr int kSteps = 21;

// From 0 dB to where the weakest user stands so far above the noise that it errs about once in 1000.
double snr_at(int step, std::span<const float> powers) {
  constexpr double kMargin = 25;
  const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
  return step * std::ceil((10 * std::log10(total / powers.front()) + kMargin) / (kSteps - 1));
}

template <class T>
void copy_into_step(const std::vector<T>& part, std::size_t users, int step,
                    std::vector<T>& whole) {
  const std::size_t length = part.size() / users;
  whole.resize(part.size() * kSteps);
  for (std::size_t user = 0; user < users; ++user)
    std::copy_n(&part[user * length], length, &whole[(user * kSteps + step) * length]);
}

// Down to the rate at which some ten errors are counted. Below it, the dots would be noise.
int decades_for(int chains) { return std::max(1, static_cast<int>(std::log10(chains / 10.0))); }

std::string rates_by_user(const std::string& path, const Arrays& problem, const Arrays& answer) {
  const int length = unpack(problem).row_length();
  figures::Curve curve{.name = "measured"};
  for (const double rate : error_rates(problem, answer, 0, length))
    curve.dots.push_back({static_cast<double>(curve.dots.size()), rate});
  return figures::rate_plot({"Error rates in " + path, "user, weakest first", "bit error rate",
                             "A user without errors has no dot."},
                            {&curve, 1}, static_cast<int>(std::log10(length)) + 1);
}

std::string rates_by_snr(bool has_closed_form, const Arrays& sweep, const Arrays& answer) {
  const int users = unpack(sweep).users;
  const int length = unpack(sweep).row_length() / kSteps;
  std::vector<figures::Curve> all(users);
  for (int step = 0; step < kSteps; ++step) {
    const double snr = snr_at(step, sweep.get<float>("powers"));
    const std::vector<double> measured = error_rates(sweep, answer, step * length, length);
    const std::vector<double> line = has_closed_form ? predicted_error_rates(users, snr) : measured;
    for (int user = 0; user < users; ++user) {
      all[user].dots.push_back({snr, measured[user]});
      all[user].line.push_back({snr, line[user]});
    }
  }
  std::vector<figures::Curve> shown;
  for (const int user : std::set{0, users / 2, users - 1}) {
    shown.push_back(all[user]);
    shown.back().name = fmt::format("user {}{}", user, user == 0 ? ", the weakest" : "");
  }
  const std::string remark = fmt::format("Dots: {} symbols each.{}", length / kAxes,
                                         has_closed_form ? " Lines: the closed form." : "");
  return figures::rate_plot({"Error rates for " + warpbook::io::counted(users, "user"), "SNR in dB",
                             "bit error rate", remark},
                            shown, std::max(2, decades_for(length)));
}

}  // namespace

// One problem, with a stretch of symbols for each SNR.
std::optional<Arrays> pose_drawing(const lab::Request& request, const Arrays& problem) {
  using warpbook::InputError;
  if (!problem.has("sent"))
    throw InputError("--draw shows error rates, so with --input it needs --sent");
  if (request.arguments.has("--input")) return std::nullopt;
  const int symbols = unpack(problem).symbols;
  if (symbols == 0 || symbols > kMaxSymbols / kSteps)
    throw InputError(fmt::format("--draw runs {} SNRs, so --symbols must be from 1 to {}", kSteps,
                                 kMaxSymbols / kSteps));
  const std::span<const float> powers = problem.get<float>("powers");
  request.admit(demand(request.stage, powers.size(), symbols * kSteps));

  lab::Random random(request.seed);
  Setup sweep{.powers = {powers.begin(), powers.end()}, .sent = std::vector<std::uint8_t>()};
  for (int step = 0; step < kSteps; ++step) {
    const Setup part = transmit(random, {sweep.powers, snr_at(step, powers)}, symbols);
    copy_into_step(part.received, powers.size(), step, sweep.received);
    copy_into_step(part.gains, powers.size(), step, sweep.gains);
    copy_into_step(*part.sent, powers.size(), step, *sweep.sent);
  }
  return pack(std::move(sweep));
}

std::string draw_rates(const lab::Request& request, const Arrays& problem, const Arrays& answer) {
  if (const auto input = request.arguments.text("--input"))
    return rates_by_user(*input, problem, answer);
  return rates_by_snr(!request.arguments.has("--powers"), problem, answer);
}

}  // namespace sic
