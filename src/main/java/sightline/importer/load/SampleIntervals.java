package sightline.importer.load;

import java.util.stream.IntStream;
import sightline.model.EventColumns;
import sightline.model.Track;
import sightline.storage.column.LongColumn;

/** Extends each sample of a GPU metric over the interval that it measured: from its timestamp to the next one. */
final class SampleIntervals {
    private static final int MEDIAN_SAMPLE_COUNT = 101;

    private SampleIntervals() {}

    /** The last sample of a series, and one before a gap in the sampling, lasts for the median interval. */
    static TablePart.ProcessTable extendSamples(TablePart.ProcessTable table) {
        EventColumns samples = table.columns();
        EventColumns.Builder intervals = new EventColumns.Builder();
        for (Track track : samples.tracks()) {
            long medianNs = computeMedianIntervalNs(samples.starts(), track);
            for (int row = track.from(); row < track.to(); row++) {
                long startNs = samples.starts().get(row);
                long intervalNs = row + 1 < track.to() ? samples.starts().get(row + 1) - startNs : medianNs;
                intervals.addEvent(
                        startNs,
                        startNs + (2 * intervalNs < 3 * medianNs ? intervalNs : medianNs),
                        samples.descriptorIds().getInt(row),
                        false);
            }
            intervals.finishTrack(track.key());
        }
        return new TablePart.ProcessTable(intervals.build(samples.fields()), table.poolIds(), table.mpiArguments());
    }

    private static long computeMedianIntervalNs(LongColumn starts, Track track) {
        long[] intervalsNs = IntStream.range(track.from() + 1, track.to())
                .limit(MEDIAN_SAMPLE_COUNT)
                .mapToLong(row -> starts.get(row) - starts.get(row - 1))
                .sorted()
                .toArray();
        return intervalsNs.length == 0 ? 0 : intervalsNs[intervalsNs.length / 2];
    }
}
