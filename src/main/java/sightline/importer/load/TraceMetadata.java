package sightline.importer.load;

import sightline.model.RankMapping;
import sightline.model.RecordingInfo;

/**
 * The part of an index that opening a run needs.
 *
 * @param sessionUuid identifies the report that the file is the complete export of; empty if unknown
 */
public record TraceMetadata(RecordingInfo info, RankMapping ranks, String sessionUuid) {}
