package sightline.ui;

import java.nio.file.Path;
import java.util.List;
import sightline.analysis.scope.Scope;

/**
 * The parameters for opening a run, which are kept for a reload.
 *
 * @param scope the initial scope of the tables
 */
record RunRequest(List<Path> paths, Scope scope) {}
