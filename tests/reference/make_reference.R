# Writes reference.json. Run in this folder: Rscript make_reference.R
# Needs Debian's r-base-core, r-cran-mass, r-cran-jsonlite, r-cran-survival and r-cran-brglm2.
source("contrasts.R")
shipped <- function(...) case("../../datasets", ...)
table_of <- function(name) read.csv(sprintf("../../datasets/%s.csv", name), na.strings = "")
pair <- function(column, a, b, printed = NULL, ...) {
  list(c(setNames(list(a), column), list(...)), c(setNames(list(b), column), list(...)), printed)
}
wald <- function(...) setNames(as.list(c(...)), c("estimate", "wald_low", "wald_high"))
prof <- function(...) setNames(as.list(c(...)), c("estimate", "profile_low", "profile_high"))
only <- function(estimate) list(estimate = estimate)
race <- function(a, b, ...) pair("race_ethnicity", a, b, prof(...))
dose <- function(a, b, insecticide, printed) pair("deposit", a, b, printed, insecticide = insecticide)
mix <- function(deposit, printed) pair("insecticide", "both", "g-BHC", printed, deposit = deposit)
volume <- function(a, b, rate, printed) pair("volume_l", a, b, printed, rate_l_per_s = rate)
rate <- function(a, b, volume, printed) pair("rate_l_per_s", a, b, printed, volume_l = volume)
some <- "Some high school"; ged <- "High school or GED"; white <- "NH White"; black <- "NH Black"
native <- "NH American Indian/Alaskan Native"; asian <- "NH Asian/Pacific Islander"

models <- list(
  shipped("obesity_counts", "obese", "sex", list(pair("sex", "Female", "Male", only("1.46"))), "total"),
  shipped("cd4_response_counts", "responded", "baseline_cd4",
          list(pair("baseline_cd4", "Below 250", "250 or more")), "total"),
  shipped("two_trials_counts", "events", "arm", list(pair("arm", "Active", "Placebo", prof("3.66", "1.66", "9.22"))),
          "total", list(scenario = "Rare outcome")),
  shipped("two_trials_counts", "events", "arm", list(pair("arm", "Active", "Placebo", only("3.21"))),
          "total", list(scenario = "Common outcome")),
  shipped("breast_cancer_age_counts", "late_stage", "age_group",
          list(pair("age_group", "Over 65", "65 or younger", prof("1.875", "1.716", "2.048"))), "total"),
  shipped("breast_cancer_race_counts", "late_stage", "race_ethnicity", list(
    race("Hispanic-Latino", white, "0.968", "0.822", "1.135"), race(native, white, "0.948", "0.342", "2.287"),
    race(asian, white, "1.131", "0.961", "1.327"), race(black, white, "1.405", "1.223", "1.611"),
    race(white, black, "0.712", "0.621", "0.818"), race("Hispanic-Latino", black, "0.689", "0.564", "0.840"),
    race(native, black, "0.675", "0.242", "1.641"), race(asian, black, "0.805", "0.659", "0.982")), "total"),
  shipped("framingham_counts", "high_risk", "education", list(
    pair("education", "College", some, only("0.751")), pair("education", some, "College", only("1.33")),
    pair("education", "College", ged), pair("education", ged, some)), "total"),
  shipped("framingham_counts", "high_risk", "age", list(pair("age", 51, 50, only("1.08")), pair("age", 60, 50)), "total"),
  shipped("framingham_counts", "high_risk", "education + age", list(
    pair("education", "College", some, only("0.98"), age = 50), pair("age", 51, 50, only("1.08"), education = some)), "total"),
  shipped("insecticide", "deaths", "insecticide + deposit", list(
    dose(3, 2, "DDT", prof("1.804", "1.642", "1.992")), dose(3, 2, "both", wald("1.804", "1.638", "1.986")),
    mix(2, prof("9.683", "6.275", "15.22")), mix(8, wald("9.683", "6.22", "15.07")),
    pair("insecticide", "DDT", "g-BHC", prof("0.4929", "0.3336", "0.7235"), deposit = 2)), "total"),
  shipped("insecticide", "deaths", "insecticide * deposit", list(
    dose(3, 2, "DDT", wald("1.617", "1.414", "1.850")), dose(3, 2, "g-BHC", wald("1.863", "1.599", "2.170")),
    dose(3, 2, "both", wald("2.697", "1.844", "3.944")), mix(2, wald("7.142", "3.785", "13.47")),
    mix(5, wald("21.677", "8.293", "56.67")), mix(8, wald("65.797", "7.956", "544.14"))), "total"),
  shipped("insecticide", "deaths", "insecticide * log(deposit)", list(
    dose(4, 2, "DDT", wald("4.850", "3.130", "7.515")), dose(4, 2, "g-BHC", wald("7.151", "4.510", "11.337")),
    dose(4, 2, "both", wald("10.471", "4.805", "22.818")), dose(3, 2, "DDT", wald("2.518", "1.949", "3.254")),
    dose(3, 2, "g-BHC", wald("3.161", "2.414", "4.138")), dose(3, 2, "both", wald("3.951", "2.505", "6.231")),
    mix(2, wald("10.01", "4.826", "20.76")), mix(5, wald("16.57", "7.087", "38.76")),
    mix(8, wald("21.47", "5.351", "86.11"))), "total"),
  shipped("vasoconstriction", "vasoconstriction", "volume_l + rate_l_per_s", list(
    volume(1.1, 1, 1, wald("1.474", "1.114", "1.951")), volume(1.1, 1, 2, prof("1.474", "1.180", "2.093")),
    rate(1.1, 1, 1, wald("1.303", "1.09", "1.559")), rate(1.1, 1, 2, prof("1.303", "1.125", "1.632")))),
  shipped("vasoconstriction", "vasoconstriction", "volume_l * rate_l_per_s", list(
    volume(1.1, 1, 1, wald("1.444", "1.087", "1.918")), volume(1.1, 1, 2, wald("1.837", "1.179", "2.861")),
    volume(1.1, 1, 3, wald("2.337", "1.133", "4.820")), rate(1.1, 1, 1, wald("1.339", "1.096", "1.636")),
    rate(1.1, 1, 2, wald("1.704", "1.083", "2.680")), rate(1.1, 1, 3, wald("2.167", "1.010", "4.649")))),
  shipped("vasoconstriction", "vasoconstriction", "log(volume_l) + log(rate_l_per_s)", list(
    volume(2, 1, 1, wald("36.24", "2.877", "456.3")), rate(2, 1, 1, wald("23.62", "1.945", "286.7")),
    volume(1.1, 1, 1, wald("1.638", "1.156", "2.321")), rate(1.1, 1, 1, wald("1.545", "1.096", "2.177")),
    volume(exp(1), 1, 1, prof("177.6", "9.911", "1.902e4")), rate(exp(1), 1, 1, prof("95.74", "5.540", "8398")))),
  shipped("berkeley_admissions", "admitted", "sex + department", list(pair("sex", "Male", "Female", department = "A")), "total"),
  shipped("challenger", "any_damage", "temperature_f", list(pair("temperature_f", 60, 70))),
  shipped("wells", "switched", "log(arsenic) * distance_m", list(
    pair("arsenic", 2, 1, distance_m = 50), pair("distance_m", 150, 50, arsenic = 2))),
  shipped("nhanes_adults", "diabetes", "education + age + I(age^2) + bmi", list(
    pair("age", 60, 50, education = "Some college", bmi = 28),
    pair("education", "College graduate", "Some high school", age = 50, bmi = 28)))
)
# Formulas are stored as Python spells them.
models <- lapply(models, function(m) { m$formula <- gsub("^", "**", m$formula, fixed = TRUE); m })

exact <- function(a, n1, c, n0) {
  test <- fisher.test(matrix(c(a, c, n1 - a, n0 - c), 2))
  risk <- c(a / n1, c / n0); z <- c(-1, 1) * qnorm(0.975)
  list(exposed = c(a, n1), unexposed = c(c, n0), fisher_p = test$p.value,
       conditional_odds_ratio = unname(test$estimate), exact = test$conf.int[1:2],
       risk_ratio = risk[1] / risk[2], risk_ratio_wald = risk[1] / risk[2] * exp(z * sqrt(1 / a - 1 / n1 + 1 / c - 1 / n0)),
       risk_difference = risk[1] - risk[2],
       risk_difference_wald = risk[1] - risk[2] + z * sqrt(sum(risk * (1 - risk) / c(n1, n0))))
}
pooled <- mantelhaen.test(UCBAdmissions, correct = FALSE)
firth <- glm(high_grade ~ neovascularization + pulsatility_index + endometrium_height, binomial,
             table_of("endometrial"), method = brglm2::brglmFit, type = "MPL_Jeffreys", epsilon = 1e-10)
suppressMessages(library(survival))
matched <- clogit(case ~ spontaneous_abortions + induced_abortions + strata(matched_set), table_of("infertility"))
trial <- table_of("indomethacin_trial")
adjusted <- fit_case(trial, "pancreatitis", "arm + risk_score")
standardized <- sapply(c("Indomethacin", "Placebo"), function(level)
  mean(predict(adjusted, transform(trial, arm = level), type = "response")))

save_json(list(
  made_with = R.version.string, models = models,
  tables = list(exact(1253, 3056, 899, 2791), exact(127, 503, 79, 497), exact(25, 750, 7, 750), exact(7, 10, 3, 10)),
  mantel_haenszel = list(dataset = "berkeley_admissions", comparison = "Male against Female, by department",
                         estimate = unname(pooled$estimate), wald = pooled$conf.int[1:2]),
  firth = list(dataset = "endometrial", coefficients = as.list(coef(firth))),
  conditional = list(dataset = "infertility", odds_ratios = as.list(exp(coef(matched)))),
  standardized = list(dataset = "indomethacin_trial", formula = "pancreatitis ~ arm + risk_score", risks = as.list(standardized))
), "reference.json")
