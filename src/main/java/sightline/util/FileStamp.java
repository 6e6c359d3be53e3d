package sightline.util;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * The attributes that detect whether a file was rewritten.
 *
 * @param changedNs the status change time, which no program can restore; on Windows, the creation time
 */
public record FileStamp(Path path, long size, long modifiedNs, long changedNs) {
    public static FileStamp readStamp(Path path) throws IOException {
        boolean isUnix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        String changeTime = isUnix ? "ctime" : "creationTime";
        Map<String, Object> attributes =
                Files.readAttributes(path, (isUnix ? "unix" : "basic") + ":size,lastModifiedTime," + changeTime);
        return new FileStamp(
                path,
                (Long) Objects.requireNonNull(attributes.get("size")),
                getTimeNs(attributes, "lastModifiedTime"),
                getTimeNs(attributes, changeTime));
    }

    private static long getTimeNs(Map<String, Object> attributes, String name) {
        return ((FileTime) Objects.requireNonNull(attributes.get(name))).to(TimeUnit.NANOSECONDS);
    }

    /** Returns false if the file has changed, or no longer exists. */
    public boolean isCurrent() {
        try {
            FileStamp current = readStamp(path);
            return size == current.size && modifiedNs == current.modifiedNs && changedNs == current.changedNs;
        } catch (IOException _) {
            return false;
        }
    }
}
