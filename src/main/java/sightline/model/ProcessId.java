package sightline.model;

import java.nio.file.Path;

/** Identifies a process without a reference to its events. A process id alone is not unique across hosts. */
public record ProcessId(Path file, long pid) {
    public static ProcessId fromProcess(TracedProcess process) {
        return new ProcessId(process.getInfo().file().path(), process.getPid());
    }
}
