// Prompts and prints as the integer tutorial does.
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

void show(const vector<int>& cluster) {
    for (int x : cluster) cout << x << " ";
}

int mean(const vector<int>& cluster) {
    int sum = 0;
    for (int x : cluster) sum += x;
    return sum / (int)cluster.size();
}

int main() {
    int numbers[10], mean1, mean2, old1, old2, iteration = 0;
    vector<int> cluster1, cluster2;
    cout << "\nEnter 10 numbers:\n";
    for (int& x : numbers) cin >> x;
    cout << "\nEnter initial mean 1: ";
    cin >> mean1;
    cout << "Enter initial mean 2: ";
    cin >> mean2;
    do {
        cluster1.clear();
        cluster2.clear();
        for (int x : numbers) (abs(x - mean1) <= abs(x - mean2) ? cluster1 : cluster2).push_back(x);
        old1 = mean1;
        old2 = mean2;
        mean1 = mean(cluster1);
        mean2 = mean(cluster2);
        cout << "\n--- Iteration " << ++iteration << " ---\nCluster 1: ";
        show(cluster1);
        cout << "  (new mean1 = " << mean1 << ")\nCluster 2: ";
        show(cluster2);
        cout << "  (new mean2 = " << mean2 << ")";
    } while (mean1 != old1 || mean2 != old2);
    cout << "\n\nClusters have converged after " << iteration << " iteration(s).\nFinal Cluster 1: ";
    show(cluster1);
    cout << "  Mean = " << mean1 << "\nFinal Cluster 2: ";
    show(cluster2);
    cout << "  Mean = " << mean2 << "\n";
}
