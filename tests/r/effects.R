# Writes R's answers for tests/estimators/test_effects.py. From the project's root:
#   Rscript tests/r/effects.R
# Needs emmeans, car, sandwich and jsonlite.
suppressMessages({library(emmeans); library(car); library(sandwich)})

d <- read.csv("tests/r/dependent.csv", stringsAsFactors = TRUE)
d$y <- d$grouped + 6
links <- list("y" = "identity", "log(y)" = "log", "sqrt(y)" = "sqrt", "1/y" = "inverse")
covariances <- list(
  classical = vcov, HC3 = function(fit) vcovHC(fit, "HC3"),
  clustered = function(fit) vcovCL(fit, d$g, type = "HC1")
)

# The estimate and standard error of the difference, and then of the log of the ratio.
compare <- function(fit, V, link, specs, at, ...) {
  grid <- ref_grid(fit, at = at, vcov. = V)
  if (link != "identity") grid <- update(grid, tran = link)
  means <- suppressMessages(emmeans(grid, specs, ...))
  parts <- lapply(c("response", "log"), function(scale) {
    found <- summary(contrast(regrid(means, scale), "revpairwise"))
    cbind(found$estimate, found$SE)
  })
  do.call(cbind, parts)
}

# The F of a main effect's estimates in the model that lacks its interactions.
without_interactions <- function(term, fit, V) {
  others <- grep(paste0("(^|:)", term, "(:|$)"), labels(terms(fit)), value = TRUE)
  gone <- which(labels(terms(fit)) %in% setdiff(others, term))
  X <- model.matrix(fit)
  kept <- !fit$assign %in% gone
  A <- lm.wfit(X[, kept], X, weights(fit))$coefficients
  own <- fit$assign[kept] == match(term, labels(terms(fit)))
  if (length(gone))
    linearHypothesis(fit, A[own, , drop = FALSE], vcov. = V)[2, c("F", "Pr(>F)")]
}

answers <- list()
for (response in names(links)) for (terms in c("x + z + a", "x * a + z", "x * z + x * a"))
  for (weighted in c(FALSE, TRUE)) for (kind in names(covariances)) {
    formula <- paste(response, "~", terms)
    d$w <- if (weighted) 1 / d$x else 1
    fit <- lm(as.formula(formula), d, weights = w)
    V <- covariances[[kind]](fit)
    of <- function(...) compare(fit, V, links[[response]], ...)
    tests <- head(Anova(fit, vcov. = V), -1)
    for (term in c("x", "z", "a")) {
      found <- without_interactions(term, fit, V)
      if (kind != "classical" && !is.null(found)) tests[term, names(found)] <- found
    }
    answers[[length(answers) + 1]] <- list(
      formula = formula, weighted = weighted, kind = kind,
      x = of(~x, list(x = c(3, 7)), weights = as.numeric(table(d$a))),
      x_by_a = of(~ x | a, list(x = c(3, 7))),
      # For x:z, emmeans would take the product of the means, and we the mean of the products.
      a = if (!grepl("x * z", terms, fixed = TRUE)) of(~a, list(a = c("low", "mid"))),
      tests = setNames(Map(c, tests$Df, tests$F, tests$`Pr(>F)`), rownames(tests))
    )
  }
jsonlite::write_json(answers, "tests/r/effects.json", digits = 10, auto_unbox = TRUE, null = "null")
