# Writes R's answers for tests/estimators/test_against_r.py. From the project's root:
#   Rscript tests/r/answers.R
# Needs sandwich, lmtest, car, nlme and jsonlite. Each case is lm() unless it has weights or rho.
suppressMessages({library(sandwich); library(lmtest); library(car); library(nlme)})

set.seed(1)
n <- 48
made <- data.frame(
  x = round(runif(n, 1, 9), 2), z = round(rnorm(n), 2), m = rep(1:4, each = 12),
  a = rep(c("low", "high", "mid"), 16), b = rep(c("u", "u", "u", "v", "v", "v"), 8),
  flag = runif(n) > 0.5
)
made$y <- round(exp(1 + 0.2 * made$x + 0.3 * (made$a == "low") + rnorm(n, 0, 0.25)), 2)
made$z[c(5, 17)] <- NA
made$a[30] <- NA
write.csv(made, "tests/r/made.csv", row.names = FALSE, quote = FALSE)
tables <- list(made = made)
for (name in c("cars", "electric", "windmill", "birthweight"))
  tables[[name]] <- read.csv(file.path("data", paste0(name, ".csv")))

cases <- list(
  list("cars", "city_distance ~ engine_size + I(engine_size^2) + I(engine_size^3) + fuel",
       smaller = "city_distance ~ engine_size"),
  list("cars", "log(city_distance) ~ log(curb_weight) * fuel + I(n_cylinders == 2)"),
  list("cars", "highway_distance ~ poly(horsepower, 3) + fuel", weights = "horsepower",
       smaller = "highway_distance ~ horsepower"),
  list("electric", "demand ~ usage", weights = "1/usage"),
  list("electric", "sqrt(demand) ~ usage", rho = 0.4),
  list("windmill", "dc_output ~ I(1/wind_speed) + wind_speed", rho = -0.3),
  list("birthweight", "mean_weight ~ weeks", weights = "n_births/sd_weight^2"),
  list("made", "y ~ ."),
  list("made", "y ~ . - x - m + log(x)"),
  list("made", "y ~ 1"),
  list("made", "y ~ 0 + x + z"),
  list("made", "y ~ x + a + b - 1", weights = "m"),
  list("made", "y ~ 0 + flag + a"),
  list("made", "y ~ 0 + a:b"),
  list("made", "y ~ b:a + a + x"),
  list("made", "y ~ a/x"),
  list("made", "y ~ x:a + z:flag"),
  list("made", "y ~ 0 + x:a + b"),
  list("made", "y ~ a * b * x", smaller = "y ~ a + b + x"),
  list("made", "y ~ (x + z + b)^2 - x:z"),
  list("made", "y ~ b + a %in% b"),
  list("made", "y ~ x %in% a"),
  list("made", "y ~ (x + z) %in% b + m"),
  list("made", "y ~ (a + b)/x"),
  list("made", "y ~ relevel(factor(5 - m), ref = '4') + relevel(factor(a), 2)"),
  list("made", "y ~ factor(m, levels = c('4', '2', '1', '3')) + x"),
  list("made", "y ~ sin(2*pi*x/9) + poly(x, 2, raw = T)"),
  list("made", "y ~ scale(x, scale = FALSE) + scale(m, center = FALSE) + scale(x^2, center = 1, scale = 2)"),
  list("made", "y ~ poly(x, 2):b + factor(m)"),
  list("made", "y ~ relevel(factor(a), ref = 'mid') + (x > 5) + pmax(x - 3, 0)"),
  list("made", "1/y - x/100 ~ I(m %in% c(1, 3) & b == 'u') + log(x, 2)"),
  list("made", "y^0.5 ~ scale(x) + ifelse(flag, x, 0)", weights = "1/x^2"),
  list("made", "y ~ m", weights = "1/x", free = "y ~ factor(m)")
)

answer <- function(case) {
  names(case)[1:2] <- c("table", "formula")
  data <- tables[[case$table]]
  model <- as.formula(case$formula)
  w <- if (!is.null(case$weights)) eval(str2lang(case$weights), data)
  fit_to <- function(text) do.call(lm, list(as.formula(text), data = data, weights = w))
  if (!is.null(case$rho)) {
    fit <- do.call(gls, list(model, data = data, correlation = corAR1(case$rho, fixed = TRUE)))
    return(c(case, list(coef = coef(fit), se = sqrt(diag(vcov(fit))), sigma = fit$sigma)))
  }
  fit <- fit_to(case$formula)
  s <- summary(fit)
  rows <- names(resid(fit))[c(1, 7, 12)]
  new_w <- if (is.null(w)) 1 else w[as.integer(rows)]
  out <- list(
    coef = coef(fit), se = coef(s)[, 2], p_value = coef(s)[, 4], upper = confint(fit, level = 0.9)[, 2],
    sigma = s$sigma, r_squared = s$r.squared, rows = as.integer(rows) - 1,
    leverage = hatvalues(fit)[rows], standardized_residuals = rstandard(fit)[rows],
    cooks_distance = cooks.distance(fit)[rows], residuals = resid(fit)[rows],
    confidence = predict(fit, data[rows, ], interval = "confidence")[, "lwr"],
    prediction = predict(fit, data[rows, ], interval = "prediction", weights = new_w)[, "upr"]
  )
  for (kind in paste0("HC", 0:3)) out[[kind]] <- sqrt(diag(vcovHC(fit, kind)))
  out$f_statistic <- s$fstatistic[1]
  has_intercept <- attr(terms(fit), "intercept") == 1
  if (is.null(w) && has_intercept && fit$rank > 1) out$breusch_pagan <- bptest(fit)$p.value
  if (has_intercept && is.name(model[[2]])) {
    # With weights, powerTransform centres the weighted residuals, so it misses the likelihood's peak.
    loglik <- function(power) logLik(lm(
      bcPower(fit$model[[1]], power, jacobian.adjusted = TRUE) ~ 0 + model.matrix(fit), weights = weights(fit)))
    out$lambda_hat <- if (is.null(w)) powerTransform(fit)$lambda
                      else optimize(loglik, c(-3, 3), maximum = TRUE, tol = 1e-8)$maximum
  }
  if (!is.null(case$smaller)) {
    small <- fit_to(case$smaller)
    out$anova <- anova(small, fit)$F[2]
    L <- t(MASS::Null(qr.solve(model.matrix(fit), model.matrix(small))))
    out$anova_HC3 <- linearHypothesis(fit, L, vcov. = vcovHC(fit, "HC3"))$F[2]
  }
  if (!is.null(case$free)) out$lack_of_fit <- anova(fit, fit_to(case$free))$`Pr(>F)`[2]
  c(case, out)
}

lines <- sapply(cases, function(case)
  jsonlite::toJSON(lapply(answer(case), unname), digits = I(12), auto_unbox = TRUE))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/r/answers.json")
