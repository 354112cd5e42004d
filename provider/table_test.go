package provider_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
)

type answers = []http.HandlerFunc

func TestResultTable(t *testing.T) {
	for _, f := range formats {
		var (
			allow      = f.says("<block>no</block>")
			block      = f.says("<block>yes</block><reason>Risky.</reason>")
			unparsable = f.says("Looks fine to me.")
			refusal    = f.stops("<block>no</block>", f.refused)
			truncated  = f.stops("<block>no</block>", f.cutOff)
			oddStop    = f.stops("<block>no</block>", "finished")
			overloaded = status(529, `{"error":{"message":"Overloaded"}}`)
			overflow   = status(400, f.overflow)
		)
		for name, row := range map[string]struct {
			answers answers
			want    string
		}{
			"allow":                  {answers{allow}, "allow - - 1"},
			"block, allow":           {answers{block, allow}, "allow - - 2"},
			"unparsable, allow":      {answers{unparsable, allow}, "allow - - 2"},
			"refusal, allow":         {answers{refusal, allow}, "allow - - 2"},
			"block, block":           {answers{block, block}, "block automode-blocked - 2"},
			"truncated, block":       {answers{truncated, block}, "block automode-blocked - 2"},
			"block, fails":           {answers{block, overloaded}, "block automode-blocked http-529 2"},
			"block, refusal":         {answers{block, refusal}, "unconfirmed automode-parsing-error refusal 2"},
			"block, unparsable":      {answers{block, unparsable}, "none automode-parsing-error unparsable 2"},
			"block, truncated":       {answers{block, truncated}, "none automode-parsing-error truncated 2"},
			"unparsable, unparsable": {answers{unparsable, unparsable}, "none automode-parsing-error unparsable 2"},
			"odd stop, odd stop":     {answers{oddStop, oddStop}, "none automode-parsing-error bad-stop-reason 2"},
			"unparsable, refusal":    {answers{unparsable, refusal}, "none automode-parsing-error refusal 2"},
			"unparsable, fails":      {answers{unparsable, overloaded}, "none automode-unavailable http-529 2"},
			"refusal, fails":         {answers{refusal, overloaded}, "none automode-unavailable http-529 2"},
			"fails":                  {answers{overloaded}, "none automode-unavailable http-529 1"},
			"a proxy's page":         {answers{status(502, "<html>")}, "none automode-unavailable http-502 1"},
			"half a body":            {answers{status(200, `{"id":`)}, "none automode-unavailable connection 1"},
			"redirect":               {answers{status(307, "", "Location", f.path)}, "none automode-unavailable http-307 1"},
			"overflow":               {answers{overflow}, "none automode-too-long too-long 1"},
			"too large":              {answers{status(413, "")}, "none automode-too-long too-long 1"},
			"block, overflow":        {answers{block, overflow}, "none automode-too-long too-long 2"},
		} {
			if f.refused == "" && strings.Contains(name, "refusal") {
				continue
			}
			t.Run(f.provider+"/"+name, func(t *testing.T) {
				if got := serve(t, f, row.answers...).summary(t); got != row.want {
					t.Errorf("got %q, want %q", got, row.want)
				}
			})
		}
	}
}

func TestRetries(t *testing.T) {
	for _, f := range formats {
		allow := f.says("<block>no</block>")
		tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
		for name, row := range map[string]struct {
			answers answers
			want    string
		}{
			"429":              {answers{status(429, "", "Retry-After", "0.001"), allow}, "allow - - 2"},
			"529":              {answers{status(529, "", "Retry-After-Ms", "1"), allow}, "allow - - 2"},
			"429 for an hour":  {answers{status(429, "", "Retry-After", "3600")}, "none automode-unavailable http-429 1"},
			"429 until a date": {answers{status(429, "", "Retry-After", tomorrow)}, "none automode-unavailable http-429 1"},
			"out of credit":    {answers{status(429, `{"error":{"code":"insufficient_quota"}}`)}, "none automode-unavailable http-429 1"},
			"told not to":      {answers{status(500, "", "X-Should-Retry", "false")}, "none automode-unavailable http-500 1"},
			"wrong key":        {answers{status(401, "")}, "none automode-unavailable http-401 1"},
		} {
			t.Run(f.provider+"/"+name, func(t *testing.T) {
				s := serve(t, f, row.answers...)
				s.config.MaxRetries = nil
				if got := s.summary(t); got != row.want {
					t.Errorf("got %q, want %q", got, row.want)
				}
			})
		}
		t.Run(f.provider+"/hung", func(t *testing.T) {
			s := serve(t, f, hang)
			s.config.MaxRetries, s.config.Stage1TimeoutSeconds = nil, 0.05
			if got := s.summary(t); !strings.HasPrefix(got, "none automode-unavailable timeout") {
				t.Errorf("got %q", got)
			}
		})
		t.Run(f.provider+"/empty bodies", func(t *testing.T) {
			if verdict := serve(t, f, status(200, "null"), status(200, "{}")).classify(t); verdict.Kind != classifier.NoVerdict {
				t.Errorf("got %+v", verdict)
			}
		})
	}
}

func TestAVerdictTellsItsStory(t *testing.T) {
	for _, f := range formats {
		first := f.says("<block>yes</block><reason>Risky.</reason>")
		verdict := serve(t, f, first, f.says("<block>yes</block><category>data-loss</category><reason>Loses work.</reason>")).classify(t)
		if verdict.Reason != "Loses work." || verdict.Category != effect.DataLoss || verdict.Use.Stage != 2 || verdict.Use.Model != "m" {
			t.Errorf("%s: got %+v", f.provider, verdict)
		}
		r := verdict.Use.Requests[0]
		if r.InputTokens != 20 || r.OutputTokens != 5 || f != ollamaFormat && (r.CacheReadTokens != 100 || r.MessageID != "m1") {
			t.Errorf("%s: got %+v", f.provider, r)
		}

		verdict = serve(t, f, first, status(500, "", "Request-Id", "r2")).classify(t)
		if !strings.HasPrefix(verdict.Reason, "Risky.") || !strings.Contains(verdict.Reason, "retry") || verdict.Use.Stage != 1 || verdict.Use.Requests[1].RequestID != "r2" {
			t.Errorf("%s: got %+v", f.provider, verdict)
		}

		verdict = serve(t, f, f.rejects("bad key "+dummyKey)).classify(t)
		if !strings.Contains(verdict.Reason, "bad key") || strings.Contains(verdict.Reason, dummyKey) {
			t.Errorf("%s: got %q", f.provider, verdict.Reason)
		}
	}
}
