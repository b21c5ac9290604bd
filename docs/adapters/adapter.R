# Lets `kmeans-ref test -- Rscript adapter.R` judge an R k-means. Replace `cluster`.

# Your k-means goes here. This one is R's own, which would read a 1 x 1 start as k.
cluster <- function(points, start) {
  if (length(start) == 1) start <- 1
  fit <- suppressWarnings(kmeans(points, start, iter.max = 1000, algorithm = "Lloyd"))
  list(labels = fit$cluster, centers = fit$centers, inertia = fit$tot.withinss)
}

input <- file("stdin", "r")
read_rows <- function(n, d) matrix(scan(input, n = n * d, quiet = TRUE), n, d, byrow = TRUE)
while (length(shape <- scan(input, n = 3, quiet = TRUE)) == 3) {
  points <- read_rows(shape[1], shape[2])
  start <- read_rows(shape[3], shape[2])
  tryCatch({
    fit <- cluster(points, start)
    cat("labels", fit$labels, "\n")
    cat("centers", sprintf("%.17g", t(fit$centers)), "\n")
    cat("inertia", sprintf("%.17g", fit$inertia), "\n")
  }, error = function(e) cat("error", conditionMessage(e), "\n"))
  cat("end\n")
}
