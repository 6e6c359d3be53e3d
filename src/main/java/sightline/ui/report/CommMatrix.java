package sightline.ui.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import sightline.model.RankList;
import sightline.report.mpi.CommMatrixReport;
import sightline.table.Table;

/**
 * The bytes sent between ranks, as a square matrix. Many ranks are binned, so that every pair has a pixel.
 *
 * @param bytes indexed by the sender's bin and then the receiver's
 */
record CommMatrix(List<Integer> ranks, int ranksPerBin, long[][] bytes) {
    private static final int MAX_BINS = 64;

    /** Skips the rows whose sender or receiver is unknown. */
    static CommMatrix fromTable(Table table) {
        List<CommMatrixReport.PairTraffic> pairs = table.rows().stream()
                .flatMap(row -> row.findKey(CommMatrixReport.PairTraffic.class).stream())
                .toList();
        List<Integer> ranks = pairs.stream()
                .flatMap(pair -> Stream.of(pair.sender(), pair.receiver()))
                .distinct()
                .sorted()
                .toList();
        int ranksPerBin = Math.max(1, Math.ceilDiv(ranks.size(), MAX_BINS));
        int binCount = Math.ceilDiv(ranks.size(), ranksPerBin);
        long[][] bytes = new long[binCount][binCount];
        for (CommMatrixReport.PairTraffic pair : pairs) {
            bytes[Collections.binarySearch(ranks, pair.sender()) / ranksPerBin][
                            Collections.binarySearch(ranks, pair.receiver()) / ranksPerBin] +=
                    pair.sizeBytes();
        }
        return new CommMatrix(ranks, ranksPerBin, bytes);
    }

    int getBinCount() {
        return bytes.length;
    }

    long getMaxBytes() {
        return Arrays.stream(bytes).flatMapToLong(Arrays::stream).max().orElse(0);
    }

    /** Returns text such as {@code 3} or {@code 16-31}. */
    String formatRanks(int bin) {
        return RankList.formatRanks(ranks.subList(bin * ranksPerBin, Math.min(ranks.size(), (bin + 1) * ranksPerBin)));
    }

    int getFirstRank(int bin) {
        return ranks.get(bin * ranksPerBin);
    }
}
