package sightline.compare.baseline;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import sightline.analysis.scope.Scope;
import sightline.compare.ChangeStatus;
import sightline.compare.ComparableReports;
import sightline.compare.Comparison;
import sightline.compare.NamedProfile;
import sightline.compare.Verdict;
import sightline.compare.profile.Anonymizer;
import sightline.compare.profile.MeasuredRow;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.ProfilePlan;
import sightline.compare.profile.RunProfile;
import sightline.compare.profile.RunSetup;
import sightline.compare.profile.RunSource;
import sightline.diagnostic.Diagnostic;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccSite;
import sightline.table.Column;
import sightline.util.BadInputException;
import sightline.util.Executables;
import sightline.util.Progress;
import sightline.util.Units;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes baselines. They are users' stored data: every later release must read each {@link #FORMAT_VERSION}. */
public final class BaselineFile {
    private static final int FORMAT_VERSION = 1;
    private static final String VERSION_KEY = "sightlineBaseline";
    private static final String CHECKSUM_KEY = "checksum";
    private static final String PROFILE_KEY = "profile";

    /** Keeps the size independent of the number of events, even if each has its own name. */
    private static final int MAX_ROW_COUNT = 1000;

    private static final long MAX_FILE_BYTES = 256L << 20;

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .changeDefaultVisibility(visibility -> visibility
                    .withGetterVisibility(JsonAutoDetect.Visibility.NONE)
                    .withIsGetterVisibility(JsonAutoDetect.Visibility.NONE)
                    .withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            .addMixIn(Measurement.class, AsArray.class)
            .addMixIn(MeasuredRow.class, AsArray.class)
            .addMixIn(Column.class, AsArray.class)
            .addMixIn(OpenAccSite.class, AsArray.class)
            .addMixIn(LaunchConfig.Dim3.class, AsArray.class)
            .addMixIn(Diagnostic.class, AsArray.class)
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .build();

    /** Small records that occur often are arrays of their components, in the order of their declaration. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    private interface AsArray {}

    private BaselineFile() {}

    /** Returns the text of the baseline of {@code source}, with every summary that can be compared. */
    public static String formatBaseline(RunSource source, Progress progress) {
        List<RunSetup> setups = List.of(source.getSetup());
        NamedProfile computed = NamedProfile.computeProfile(
                source, ProfilePlan.createPlan(setups, ComparableReports.selectReports(setups, true)), progress);
        Verdict selfComparison = new Comparison(computed, computed).getVerdict();
        if (selfComparison.status() == ChangeStatus.NOT_COMPARABLE) {
            throw new BadInputException(source.getName() + " cannot be a baseline. " + selfComparison.headline());
        }
        JsonNode profile = MAPPER.readTree(MAPPER.writeValueAsString(
                computed.profile().reduceForStorage(MAX_ROW_COUNT, new Anonymizer(source.getRuns()))));
        ObjectNode root =
                MAPPER.createObjectNode().put(VERSION_KEY, FORMAT_VERSION).put(CHECKSUM_KEY, computeChecksum(profile));
        return formatNode(root.set(PROFILE_KEY, profile), "") + "\n";
    }

    /** Gives each row a line of its own, so that a diff of two versions shows the rows that changed. */
    private static String formatNode(JsonNode node, String indent) {
        String inner = indent + " ";
        if (node.isObject() && !node.isEmpty()) {
            return node.propertyStream()
                    .map(property -> inner + MAPPER.writeValueAsString(property.getKey()) + ": "
                            + formatNode(property.getValue(), inner))
                    .collect(Collectors.joining(",\n", "{\n", "\n" + indent + "}"));
        }
        return node.path(0).isContainer()
                ? node.valueStream()
                        .map(element -> inner + element)
                        .collect(Collectors.joining(",\n", "[\n", "\n" + indent + "]"))
                : node.toString();
    }

    /** Depends on the values alone, and not on the order of properties or the spelling of numbers. */
    private static long computeChecksum(JsonNode node) {
        CRC32 checksum = new CRC32();
        checksum.update(formatCanonical(node).getBytes(StandardCharsets.UTF_8));
        return checksum.getValue();
    }

    private static String formatCanonical(JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .map(property -> property.getKey() + ":" + formatCanonical(property.getValue()))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (node.isArray()) {
            return node.valueStream().map(BaselineFile::formatCanonical).collect(Collectors.joining(",", "[", "]"));
        }
        // Adding 0 turns -0.0 into 0.0.
        return node.isNumber() ? Double.toHexString(node.doubleValue() + 0.0) : node.asString("null");
    }

    /** Returns true for a file that is named or starts like JSON. */
    public static boolean isBaseline(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                    || new String(in.readNBytes(64), StandardCharsets.US_ASCII).matches("(?s)[\\s\\x00\uFFFD]*\\{.*");
        } catch (IOException _) {
            // The importer reports the cause.
            return false;
        }
    }

    /** Throws {@link BadInputException} if the file is damaged, is of a newer format, or has another scope. */
    public static Baseline readBaseline(Path file, Scope scope) {
        RunProfile profile = readProfile(file);
        if (!profile.basis().scope().equals(scope.formatOptions())) {
            throw new BadInputException("The baseline " + file + " has another scope: it was written with "
                    + formatScope(profile.basis().scope()) + ", and this command has "
                    + formatScope(scope.formatOptions()) + ".");
        }
        return new Baseline(String.valueOf(file.getFileName()).replaceFirst("(?i)\\.json$", ""), profile);
    }

    private static String formatScope(List<String> options) {
        return options.isEmpty() ? "no scope option" : Executables.formatCommand(options);
    }

    private static RunProfile readProfile(Path file) {
        String advice = " Restore it, or write it again with 'sightline baseline'.";
        if (file.toFile().length() > MAX_FILE_BYTES) {
            throw new BadInputException(
                    file + " is no baseline: it is larger than " + Units.formatBytes(MAX_FILE_BYTES) + ".");
        }
        try {
            JsonNode root = MAPPER.readTree(file);
            int version = root.path(VERSION_KEY).asInt(0);
            if (version < 1) {
                throw new BadInputException(file + " is no baseline: it has no format version." + advice);
            }
            if (version > FORMAT_VERSION) {
                throw new BadInputException("The baseline " + file + " has the format version " + version
                        + ", which is newer than " + FORMAT_VERSION + ": it needs a later release of Sightline.");
            }
            if (root.path(CHECKSUM_KEY).asLong(-1) != computeChecksum(root.path(PROFILE_KEY))) {
                throw new BadInputException(
                        "The baseline " + file + " is damaged: its values do not match its checksum." + advice);
            }
            return MAPPER.treeToValue(root.path(PROFILE_KEY), RunProfile.class);
        } catch (JacksonException failure) {
            int line =
                    failure.getLocation() == null ? -1 : failure.getLocation().getLineNr();
            throw new BadInputException(
                    "The baseline " + file + " is damaged: it is not valid" + (line > 0 ? " at line " + line : "") + "."
                            + advice,
                    failure);
        }
    }
}
