# Writes paper.json: R's answers for sparse fits, joint tests, strata, curves and robust errors.
# Run in this folder: Rscript make_paper.R
# Needs Debian's r-cran-jsonlite, r-cran-sandwich and r-cran-metafor.
source("contrasts.R")
suppressMessages({ library(splines); library(survival); library(sandwich) })
bundled <- function(name) read.csv(sprintf("../../datasets/%s.csv", name), na.strings = "")
births <- with(bundled("birth_weight"), data.frame(
  low = low_birth_weight, smoke = as.integer(smoker == "Yes"), age = mother_age, weight = mother_weight_lb,
  race = factor(race, c("White", "Black", "Other")), visits = first_trimester_visits))
awkward <- read.csv("awkward.csv", na.strings = "")
logistic <- function(formula, data, ...) suppressWarnings(glm(formula, binomial, data, control = tight, ...))

# An odds ratio and its Wald limits, for a sum of the coefficients that R could estimate.
ratio <- function(model, weights, covariance = vcov(model)) {
  beta <- coef(model)[!is.na(coef(model))]
  if (is.character(weights)) weights <- setNames(rep(1, length(weights)), weights)
  weights <- weights[weights != 0]; used <- names(weights)
  exp(sum(weights * beta[used]) + qnorm(0.975) * c(0, -1, 1) * sqrt(drop(weights %*% covariance[used, used] %*% weights)))
}
between <- function(model, a, b) ratio(model, design_row(model, a) - design_row(model, b))
wald <- function(model, pattern, covariance = vcov(model)) {
  used <- grep(pattern, names(coef(model))); beta <- coef(model)[used]
  statistic <- drop(beta %*% solve(covariance[used, used], beta))
  c(statistic, length(used), pchisq(statistic, length(used), lower.tail = FALSE))
}
dropped <- function(model, term) {
  smaller <- suppressWarnings(logistic(update(formula(model), paste(". ~ . -", term)), model$data))
  unname(unlist(anova(smaller, model, test = "LRT")[2, c("Deviance", "Df", "Pr(>Chi)")]))
}

rare <- logistic(low ~ smoke + factor(visits), births)
without_her <- logistic(low ~ smoke + factor(visits), subset(births, visits < 6))
gap <- logistic(low ~ race * smoke + age, subset(births, race != "Black" | smoke == 0))
tumours <- logistic(high_grade ~ neovascularization + pulsatility_index + endometrium_height, bundled("endometrial"))
sparse <- list(
  smoke = ratio(rare, "smoke"), smoke_profile = odds_ratio(without_her, list(smoke = 1, visits = 0), list(smoke = 0, visits = 0))$profile,
  two_against_one = ratio(rare, c("factor(visits)2" = 1, "factor(visits)1" = -1)),
  fit = c(deviance(rare), AIC(rare), df.residual(rare)), visits = dropped(rare, "factor(visits)"),
  visits_wald = wald(without_her, "visits"),
  clustered = ratio(rare, "smoke", vcovCL(rare, births$age)),
  risks = sapply(1:0, function(value) mean(predict(rare, transform(births, smoke = value), type = "response"))),
  gap = ratio(gap, c("smoke", "raceOther:smoke")), gap_interaction = dropped(gap, "race:smoke"), gap_aic = AIC(gap),
  height = ratio(tumours, "endometrium_height"))

sets <- transform(bundled("infertility"), loss = as.integer(spontaneous_abortions > 0), older = as.integer(age > 30))
modified <- clogit(case ~ loss + loss:older + strata(matched_set), sets, eps = 1e-11)
plain <- clogit(case ~ loss + strata(matched_set), sets, eps = 1e-11)
sets$rare <- as.integer(sets$case == 0 & sets$matched_set <= 4 & !duplicated(sets[c("matched_set", "case")]))
matched <- list(
  younger = ratio(modified, "loss"), older = ratio(modified, c("loss", "loss:older")),
  interaction = 2 * (modified$loglik[2] - plain$loglik[2]), loss = 2 * diff(plain$loglik),
  informative = sum(tapply(sets$loss, sets$matched_set, var) > 0),
  beside_rare = ratio(suppressWarnings(clogit(case ~ loss + rare + strata(matched_set), sets, eps = 1e-11, iter.max = 100)), "loss"))

joint <- logistic(low ~ smoke * race + age + I(age^2) + weight, births)
main <- logistic(low ~ smoke + race + weight, births)
curved <- logistic(low ~ smoke * ns(weight, 3), births)
penalised_deviance <- function(beta, x = model.matrix(main)) {
  p <- plogis(drop(x %*% beta))
  -2 * sum(dbinom(births$low, 1, p, log = TRUE)) - determinant(crossprod(x, x * p * (1 - p)))$modulus[1]
}
lowest <- function(free) nlminb(coef(main)[free], function(beta) penalised_deviance(replace(numeric(5), free, beta)),
                                scale = 1 / sqrt(diag(vcov(main)))[free], control = list(rel.tol = 1e-13))$objective
overall <- list(
  `likelihood-ratio` = list(age = dropped(joint, "age - I(age^2)"), weight = dropped(joint, "weight"), `smoke × race` = dropped(joint, "smoke:race")),
  wald = list(age = wald(joint, "age"), weight = wald(joint, "weight"), `smoke × race` = wald(joint, ":")),
  clustered = wald(main, "race", vcovCL(main, births$age)), firth = lowest(c(1, 2, 5)) - lowest(1:5),
  curve_interaction = dropped(curved, "smoke:ns(weight, 3)"),
  curve_p = c(wald(curved, "^ns")[3], wald(logistic(low ~ I(1 - smoke) * ns(weight, 3), births), "^ns")[3]))

only_together <- logistic(low ~ smoke + smoke:age, births)
trend_of <- function(scores) {
  line <- logistic(low ~ score + smoke, transform(births, score = scores))
  c(ratio(line, "score"), coef(summary(line))["score", 4], dropped(line, "score")[3])
}
band <- cut(births$age, c(0, 19, 24, 29, Inf), labels = FALSE)
trend <- list(ranks = trend_of(band), scores = trend_of(c(17, 22, 27, 33)[band]), visits = trend_of(births$visits),
              with_gaps = ratio(logistic(low ~ band + ns(weight, 3) + ifelse(weight > 150, NA, smoke), births), "band"))

by_age <- logistic(low ~ smoke * age + race, births); by_race <- logistic(low ~ smoke * race + age, births)
crude_by_race <- logistic(low ~ smoke * race, births)
smoking <- function(model, ...) between(model, list(smoke = 1, ...), list(smoke = 0, ...))
strata <- list(
  quartiles = unname(quantile(births$age, 1:3 / 4, type = 1)),
  by_age = lapply(c(19, 23, 26), function(age) smoking(by_age, age = age, race = "White")),
  by_race = lapply(levels(births$race), function(race) smoking(by_race, race = race, age = 20)),
  crude_by_race = lapply(levels(births$race), function(race) smoking(crude_by_race, race = race)),
  only_together = ratio(only_together, "smoke:age"), interaction = dropped(by_race, "smoke:race")[3],
  curve = lapply(c(100, 150, 200), function(weight) between(curved, list(weight = weight, smoke = 1), list(weight = 120, smoke = 1))))

pooled <- function(exposed, outcome, stratum) {
  cells <- table(factor(exposed, 1:0), factor(outcome, 1:0), stratum)
  cells <- cells[, , apply(cells, 3, function(x) all(rowSums(x) > 0, colSums(x) > 0))]
  result <- suppressWarnings(metafor::rma.mh(cells[1, 1, ], cells[1, 2, ], cells[2, 1, ], cells[2, 2, ], measure = "OR", add = 0, to = "none"))
  c(result$TA, dim(cells)[3] - 1, result$TAp)
}
homogeneity <- list(births = with(births, pooled(smoke, low, race)), awkward = with(awkward, pooled(smoker, y, site)))

wards <- data.frame(arm = rep(c("control", "treated"), each = 6), size = c(1, 4, 2, 5, 3, 2, 1, 6, 2, 4, 5, 1), town = rep(1:6, 2),
                    ill = c(8, 25, 14, 33, 10, 21, 20, 41, 15, 36, 30, 12), well = c(72, 60, 71, 52, 80, 55, 60, 44, 70, 50, 49, 66))
errors <- function(model, term, clusters) {
  covariances <- c(
    sapply(c("HC0", "HC1", "HC2", "HC3"), function(type) vcovHC(model, type), simplify = FALSE),
    list(X2 = vcov(model) * sum(residuals(model, "pearson")^2) / df.residual(model),
         dev = vcov(model) * deviance(model) / df.residual(model), cluster = vcovCL(model, clusters, type = "HC1")))
  lapply(covariances, function(covariance) ratio(model, term, covariance))
}
robust <- list(
  wards = wards, grouped = errors(logistic(cbind(ill, well) ~ arm + size, wards), "armtreated", wards$town),
  crude = errors(logistic(cbind(ill, well) ~ arm, wards), "armtreated", wards$town),
  people = errors(logistic(low ~ smoke + race, births), "smoke", births$age))

with_gaps <- function(formula) { model <- logistic(formula, awkward); c(nobs(model), ratio(model, "smoker")) }
expressions <- list(
  filled = with_gaps(y ~ smoker + ifelse(is.na(x), 0, x)),
  indicated = with_gaps(y ~ smoker + is.na(x) + ifelse(is.na(x), 0, x)),
  filled_then_cut = with_gaps(y ~ smoker + I(!is.na(x) & x > 0.5)),
  cut = with_gaps(y ~ smoker + I(x > 0.5)), either = with_gaps(y ~ smoker + I(x > 0.5 | arm == "u")),
  chosen = with_gaps(y ~ smoker + ifelse(arm == "u", 0, x)), unknown_level = with_gaps(y ~ smoker + addNA(group)),
  group = with_gaps(y ~ smoker + group),
  recoded = with_gaps(y ~ smoker + ifelse(total == 9, NA, total)),
  recoded_then_cut = with_gaps(y ~ smoker + I(ifelse(total == 9, NA, total) > 4)),
  mapped = with_gaps(y ~ smoker + I(c(a = 1, b = 2)[group] > 1)),
  selected = with_gaps(y ~ smoker + ifelse(arm == "u", "none", ifelse(x > 0.5, "high", "low"))),
  flags = with_gaps(y ~ smoker + I(steep | total > 4)))

save_json(list(made_with = R.version.string, sparse = sparse, matched = matched, overall = overall, trend = trend,
               strata = strata, homogeneity = homogeneity, robust = robust, expressions = expressions), "paper.json")
