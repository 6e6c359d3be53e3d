package sightline.storage.cache;

import it.unimi.dsi.fastutil.HashCommon;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import sightline.util.FileStamp;
import sightline.util.Lazy;

/** Identifies the two things that an index depends on: the content of a trace, and the code that read it. */
final class Fingerprints {
    /** Covers SQLite's header with its change counter, and the session UUID of many reports. */
    private static final int SAMPLE_BYTES = 4096;

    private static final Lazy<String> BUILD = new Lazy<>(Fingerprints::computeBuildFingerprint);

    private Fingerprints() {}

    /** Combines the attributes of a file with a checksum of its first and last bytes. The result can be a file name. */
    static String computeFileFingerprint(FileStamp file) throws IOException {
        try (FileChannel channel = FileChannel.open(file.path())) {
            ByteBuffer sample = ByteBuffer.allocate(2 * SAMPLE_BYTES);
            channel.read(sample.slice(0, SAMPLE_BYTES), 0);
            channel.read(sample.slice(SAMPLE_BYTES, SAMPLE_BYTES), Math.max(0, file.size() - SAMPLE_BYTES));
            CRC32C checksum = new CRC32C();
            checksum.update(sample);
            return file.size() + "-" + file.modifiedNs() + "-" + file.changedNs() + "-" + checksum.getValue();
        }
    }

    /** Returns 16 hexadecimal digits. A message digest would add its provider's start to that of each command. */
    static String hashText(String text) {
        return HexFormat.of()
                .toHexDigits(text.chars()
                        .asLongStream()
                        .reduce(0, (hash, character) -> HashCommon.murmurHash3(hash + character)));
    }

    /** Replaces a format version: any change to an importer can change an index, and nobody has to remember that. */
    static String getBuildFingerprint() {
        return BUILD.get();
    }

    private static String computeBuildFingerprint() {
        try (Stream<Path> files = Files.walk(Path.of(Fingerprints.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toRealPath())) {
            return Long.toString(files.map(Path::toFile)
                    .mapToLong(file -> file.lastModified() * 1_000_003 + file.length())
                    .sum());
        } catch (IOException | URISyntaxException failure) {
            throw new IllegalStateException("The application's own files cannot be read", failure);
        }
    }
}
