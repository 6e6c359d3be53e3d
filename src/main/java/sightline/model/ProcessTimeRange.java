package sightline.model;

import sightline.util.TimeRange;

/** A time range of one process, without a reference to its events. */
public record ProcessTimeRange(ProcessId process, String processName, TimeRange timeRange) {

    public static ProcessTimeRange createForProcess(TracedProcess process, long fromNs, long toNs) {
        return new ProcessTimeRange(ProcessId.fromProcess(process), process.getTitle(), new TimeRange(fromNs, toNs));
    }
}
