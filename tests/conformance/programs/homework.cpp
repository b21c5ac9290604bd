// Ten integers and two means, with prompts, one case to a run.
#include <cstdio>
#include <cstdlib>

int main() {
    int n, d, k, x[10], side[10], m1, m2, old1, old2, passes = 0;
    scanf("%d %d %d", &n, &d, &k);
    printf("Enter 10 numbers: ");
    for (int i = 0; i < 10; i++) scanf("%d", &x[i]);
    printf("Enter the initial centers: ");
    scanf("%d %d", &m1, &m2);
    do {
        int sum1 = 0, sum2 = 0, count1 = 0, count2 = 0;
        for (int i = 0; i < 10; i++) {
            side[i] = abs(x[i] - m1) <= abs(x[i] - m2) ? 1 : 2;
            if (side[i] == 1) { sum1 += x[i]; count1++; } else { sum2 += x[i]; count2++; }
        }
        if (count1 == 0 || count2 == 0) abort();  // where dividing would, on most processors
        old1 = m1; old2 = m2;
        m1 = sum1 / count1; m2 = sum2 / count2;
        passes++;
    } while (m1 != old1 || m2 != old2);
    printf("labels");
    for (int i = 0; i < 10; i++) printf(" %d", side[i]);
    printf("\ncenters %d %d\niterations %d\nend\n", m1, m2, passes);
}
