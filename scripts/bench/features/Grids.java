import java.util.Arrays;
import java.util.concurrent.Callable;

/** Arrays of three dimensions that are made, filled, copied, sorted and compared. */
public class Grids implements Callable<Long> {
    public Long call() {
        long sum = 0;
        for (int i = 0; i < 5000; i++) {
            int[][][] grid = new int[3][4][8 + i % 32];
            for (int[][] plane : grid) for (int[] row : plane) Arrays.fill(row, i);
            int[] row = grid[1][2].clone();
            Arrays.setAll(row, index -> index * 0x9e3779b1);
            Arrays.sort(row);
            sum += Arrays.deepHashCode(grid) + Arrays.compare(row, grid[0][0]) + Arrays.binarySearch(row, 0);
        }
        return sum;
    }
}
