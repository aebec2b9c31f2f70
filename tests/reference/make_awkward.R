# Writes awkward.csv, simulated data with gaps and odd scales, and awkward.json, R's answers for it.
# Run in this folder: Rscript make_awkward.R
# Needs what make_reference.R needs, and Debian's r-cran-sandwich and r-cran-numderiv.
source("contrasts.R")
suppressMessages({ library(splines); library(survival) })
set.seed(1)
n <- 240
d <- data.frame(
  x = round(rnorm(n), 2), dose = round(rexp(n) + 0.1, 2), year = sample(1990:2019, n, TRUE),
  group = sample(c("a", "b", "c"), n, TRUE), arm = sample(c("u", "v"), n, TRUE),
  smoker = rbinom(n, 1, 0.4), site = sample(30, n, TRUE), total = sample(0:9, n, TRUE))
risk <- with(d, plogis(x + 0.8 * (group == "b") + smoker * (arm == "v") - 0.7 + rnorm(30, sd = 0.7)[site]))
d <- transform(d, y = rbinom(n, 1, risk), events = rbinom(n, total, risk), steep = rbinom(n, 1, plogis(25 * x)))
d$x[1:5] <- NA; d$group[4:9] <- NA; d$y[10] <- NA
write.csv(d, "awkward.csv", row.names = FALSE, na = "", quote = FALSE)

a <- list(x = 1, dose = 2, year = 2015, group = "b", arm = "v", smoker = 1)
b <- list(x = 0.5, dose = 0.5, year = 1995, group = "c", arm = "u", smoker = 0)
z <- qnorm(0.975) * c(0, -1, 1)
model_case <- function(rhs, outcome = "y", trials = NULL) {
  used <- all.vars(as.formula(paste("~", rhs)))
  result <- case(".", "awkward", outcome, rhs, list(list(a[used], b[used])), trials)
  result$formula <- gsub("^", "**", result$formula, fixed = TRUE)
  result
}
models <- c(
  lapply(c("x * group * arm", "group + group:x", "x:dose + smoker", "0 + x + group", "0 + x + dose",
           "0 + group:arm", "poly(dose, 3) + x", "ns(dose, df = 4) * arm + x", "bs(dose, df = 5) + group",
           "log2(dose) * smoker", "sqrt(dose) + I(x > 0.7)", "x + I(x^2) + factor(smoker)"), model_case),
  list(model_case("x + arm", "steep"), model_case("x * arm", "events", "total")))

# Limits where a profile's deviance, given as a function of one coefficient, rises by 3.84.
limits <- function(deviance, estimate, reach) {
  excess <- function(value) deviance(value) - deviance(estimate) - qchisq(0.95, 1)
  sapply(c(-1, 1), function(side) uniroot(excess, sort(estimate + c(0, side * reach)), tol = 1e-10)$root)
}
delta <- function(model, f) f(coef(model)) + z * sqrt(drop(
  numDeriv::grad(f, coef(model)) %*% vcov(model) %*% numDeriv::grad(f, coef(model))))
complete <- na.omit(d)

full <- fit_case(complete, "y", "smoker * arm + x + group")
mean_risk <- function(beta, ...) {
  people <- transform(complete, ...); people$arm <- factor(people$arm, c("u", "v"))
  mean(plogis(model.matrix(formula(full), people) %*% beta))
}
on <- function(beta) mean_risk(beta, smoker = 1); off <- function(beta) mean_risk(beta, smoker = 0)
cell <- function(beta, s, v) do.call(mean_risk, list(beta, smoker = s, arm = v))
extra <- function(beta) cell(beta, 1, "v") - cell(beta, 1, "u") - cell(beta, 0, "v") + cell(beta, 0, "u")
standardized <- list(
  risk = plogis(delta(full, function(beta) qlogis(on(beta)))),
  `reference risk` = plogis(delta(full, function(beta) qlogis(off(beta)))),
  `risk difference` = delta(full, function(beta) on(beta) - off(beta)),
  `risk ratio` = exp(delta(full, function(beta) log(on(beta) / off(beta)))),
  `marginal odds ratio` = exp(delta(full, function(beta) qlogis(on(beta)) - qlogis(off(beta)))))
additive <- list(
  `ratio of odds ratios` = exp(delta(full, function(beta) beta[7])),
  `RERI from odds ratios` = delta(full, function(beta) exp(sum(beta[c(2, 3, 7)])) - sum(exp(beta[2:3])) + 1),
  `RERI from risks` = delta(full, function(beta) extra(beta) / cell(beta, 0, "u")),
  `difference of risk differences` = delta(full, extra))
prediction <- predict(full, as.data.frame(a), se.fit = TRUE)
test <- anova(fit_case(complete, "y", "smoker"), full, test = "LRT")
cubic <- fit_case(d, "y", "smoker + poly(year, 3)")

clustered <- fit_case(complete, "y", "smoker + x + group")
matched <- clogit(y ~ smoker + x + group + strata(site), complete, eps = 1e-11)
matched_deviance <- function(value) -2 * clogit(y ~ x + group + offset(value * smoker) + strata(site), complete, eps = 1e-11)$loglik[2]

endometrial <- read.csv("../../datasets/endometrial.csv")
firth <- glm(high_grade ~ neovascularization + pulsatility_index + endometrium_height, binomial,
             endometrial, method = brglm2::brglmFit, type = "MPL_Jeffreys", epsilon = 1e-10)
penalised_deviance <- function(beta, x = model.matrix(firth)) {
  p <- plogis(drop(x %*% beta))
  -2 * sum(dbinom(firth$y, 1, p, log = TRUE)) - determinant(crossprod(x, x * p * (1 - p)))$modulus[1]
}
firth_limits <- lapply(2:4, function(j) limits(function(value)
  nlminb(coef(firth)[-j], function(rest) penalised_deviance(append(rest, value, j - 1)),
         control = list(rel.tol = 1e-13))$objective, coef(firth)[j], 4 * sqrt(vcov(firth)[j, j])))

pooled <- mantelhaen.test(with(na.omit(d[c("smoker", "y", "site")]), table(smoker, y, site)), correct = FALSE)

save_json(list(
  made_with = R.version.string, models = models, standardized = standardized, additive = additive,
  prediction = list(at = a[c("smoker", "arm", "x", "group")], logit = prediction$fit + z * prediction$se.fit),
  test = list(statistic = test$Deviance[2], df = test$Df[2], p_value = test$`Pr(>Chi)`[2],
              deviance = test$`Resid. Dev`, df_residual = test$`Resid. Df`),
  cubic = list(smoker = unname(coef(cubic)[2]), deviance = deviance(cubic)),
  cluster = list(standard_errors = as.list(sqrt(diag(sandwich::vcovCL(clustered, complete$site))))),
  conditional = list(coefficients = as.list(coef(matched)), standard_errors = as.list(sqrt(diag(vcov(matched)))),
                     aic = AIC(matched), smoker_profile = limits(matched_deviance, coef(matched)[1], 2)),
  firth = list(standard_errors = unname(sqrt(diag(vcov(firth)))), profile = firth_limits),
  mantel_haenszel = c(pooled$estimate, pooled$conf.int, pooled$p.value)
), "awkward.json")
