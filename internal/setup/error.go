package setup

import "fmt"

// Code names a refusal for programs.
type Code string

// The refusals.
const (
	Usage           Code = "usage"
	BadPath         Code = "bad_path"
	ReadDenied      Code = "read_denied"
	ReadFailed      Code = "read_failed"
	TooLarge        Code = "too_large"
	HashMismatch    Code = "hash_mismatch"
	InvalidProposal Code = "invalid_proposal"
	ScopeMismatch   Code = "scope_mismatch"
	NotFlagged      Code = "removal_not_flagged"
	BrokenSettings  Code = "broken_settings"
	WriteFailed     Code = "write_failed"
	Cancelled       Code = "cancelled"
)

// Error is a refusal. The settings are as they were.
type Error struct {
	Code   Code   `json:"code"`
	Reason string `json:"reason"`
}

func (e *Error) Error() string { return e.Reason }

// Refuse returns an *Error.
func Refuse(code Code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}
