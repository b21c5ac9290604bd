// A right k-means as a student writes it. The tests change a line or two to make others.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <vector>
using namespace std;
typedef double real;
typedef vector<real> Point;

real distance2(const Point& a, const Point& b) {
    real sum = 0;
    for (size_t t = 0; t < a.size(); t++) sum += (a[t] - b[t]) * (a[t] - b[t]);
    return sum;
}

int main() {
    int n, d, k;
    cout << setprecision(17);
    while (cin >> n >> d >> k) {
        vector<Point> points(n, Point(d)), centers(k, Point(d));
        for (auto& p : points) for (auto& x : p) cin >> x;
        for (auto& c : centers) for (auto& x : c) cin >> x;
        vector<int> labels(n, 0), counts(k, 0);
        vector<Point> sums(k, Point(d, 0));
        for (int pass = 1; pass <= 1000; pass++) {
            for (int i = 0; i < n; i++) {
                real best = INFINITY;
                for (int j = 0; j < k; j++) {
                    real gap = distance2(points[i], centers[j]);
                    if (gap < best) { best = gap; labels[i] = j; }
                }
            }
            sums.assign(k, Point(d, 0)); counts.assign(k, 0);
            for (int i = 0; i < n; i++) {
                counts[labels[i]]++;
                for (int t = 0; t < d; t++) sums[labels[i]][t] += points[i][t];
            }
            int moved = 0;
            for (int j = 0; j < k; j++) {
                if (counts[j] == 0) continue;
                Point mean(d);
                for (int t = 0; t < d; t++) mean[t] = sums[j][t] / counts[j];
                moved += mean != centers[j];
                centers[j] = mean;
            }
            if (moved == 0) break;
        }
        real inertia = 0;
        for (int i = 0; i < n; i++) inertia += distance2(points[i], centers[labels[i]]);
        cout << "labels";
        for (int label : labels) cout << ' ' << label;
        cout << "\ncenters";
        for (auto& c : centers) for (real x : c) cout << ' ' << x;
        cout << "\ninertia " << inertia << "\nend\n";
    }
}
