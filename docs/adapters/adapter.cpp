// Lets `kmeans-ref test -- ./adapter` judge a C++ k-means. Replace `cluster`.
#include <iomanip>
#include <iostream>
#include <vector>

using Rows = std::vector<std::vector<double>>;

int nearest(const std::vector<double>& point, const Rows& centers) {
    int best = 0;
    std::vector<double> squares(centers.size());
    for (size_t j = 0; j < centers.size(); j++) {
        for (size_t t = 0; t < point.size(); t++)
            squares[j] += (point[t] - centers[j][t]) * (point[t] - centers[j][t]);
        if (squares[j] < squares[best]) best = j;
    }
    return best;
}

// Your k-means goes here. It moves the centers, and returns the labels.
std::vector<int> cluster(const Rows& points, Rows& centers) {
    std::vector<int> labels(points.size(), -1), before;
    while (labels != before) {
        before = labels;
        Rows sums(centers.size(), std::vector<double>(points[0].size()));
        std::vector<int> counts(centers.size());
        for (size_t i = 0; i < points.size(); i++) {
            labels[i] = nearest(points[i], centers);
            counts[labels[i]]++;
            for (size_t t = 0; t < points[i].size(); t++) sums[labels[i]][t] += points[i][t];
        }
        for (size_t j = 0; j < centers.size(); j++)
            for (size_t t = 0; counts[j] && t < sums[j].size(); t++)
                centers[j][t] = sums[j][t] / counts[j];
    }
    return labels;
}

int main() {
    std::cout << std::setprecision(17);  // or keep cout's six digits, and pass --significant 6
    for (int n, d, k; std::cin >> n >> d >> k;) {
        Rows points(n, std::vector<double>(d)), centers(k, std::vector<double>(d));
        for (auto& point : points) for (double& x : point) std::cin >> x;
        for (auto& center : centers) for (double& x : center) std::cin >> x;
        std::vector<int> labels = cluster(points, centers);
        std::cout << "labels";
        for (int label : labels) std::cout << ' ' << label;
        std::cout << "\ncenters";
        for (auto& center : centers) for (double x : center) std::cout << ' ' << x;
        std::cout << "\nend" << std::endl;
    }
}
