package sightline.analysis.mpi;

import sightline.diagnostic.DiagnosticCode;

/** The result of matching a send, a receive or a rank's part in a collective. */
public enum MatchStatus {
    MATCHED(DiagnosticCode.MPI_MATCHED),
    SOME_RANKS_MISSING(DiagnosticCode.MPI_MATCHED_AMONG_RECORDED),
    CANCELED(DiagnosticCode.MPI_CANCELED),
    NO_DETAILS(DiagnosticCode.MPI_NO_DETAILS),
    UNKNOWN_COMMUNICATOR(DiagnosticCode.MPI_UNKNOWN_COMMUNICATOR),
    PEER_NOT_RECORDED(DiagnosticCode.MPI_PEER_NOT_RECORDED),
    NO_PARTNER(DiagnosticCode.MPI_NO_PARTNER),
    WILDCARD(DiagnosticCode.MPI_AMBIGUOUS_WILDCARD),
    SEQUENCE_MISMATCH(DiagnosticCode.MPI_SEQUENCE_MISMATCH),
    UNFINISHED(DiagnosticCode.MPI_UNFINISHED);

    private final DiagnosticCode diagnosticCode;

    MatchStatus(DiagnosticCode diagnosticCode) {
        this.diagnosticCode = diagnosticCode;
    }

    DiagnosticCode getDiagnosticCode() {
        return diagnosticCode;
    }

    public boolean isMatched() {
        return this == MATCHED || this == SOME_RANKS_MISSING;
    }
}
