package anthropic

import (
	"errors"
	"net/http"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/vertex"
	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/autogate/autogate/classifier"
)

// recorder keeps a request, and sends it nowhere.
type recorder struct {
	Method, URL string
	Header      http.Header
	Body        map[string]any
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.Method, r.URL, r.Header = request.Method, request.URL.String(), request.Header
	return nil, errors.Join(json.UnmarshalRead(request.Body, &r.Body), errors.New("not sent"))
}

func TestVertexRequestsEqualThoseOfTheSDKsAdapter(t *testing.T) {
	tokens := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "dummy"})
	for _, config := range []classifier.Config{
		{Region: "global", Project: "p", Model: "claude-haiku-4-5@20251001"},
		{Region: "us", Project: "example.com:p", Model: "claude-opus-5-5", Betas: []string{"one", "two"}},
		{Region: "eu", Project: "p/../q", Model: "a/b?c#d e", APIVersion: "vertex-2023-10-16"},
		{Region: "us-east5", Project: "p", Model: "m"},
	} {
		send := func(options ...option.RequestOption) {
			completer, err := newCompleter(config, options...)
			if err != nil {
				t.Fatal(err)
			}
			request := classifier.Request{Model: config.Model, System: "<rules>", Parts: []classifier.Part{{Text: "é \xff \"x\"", Cache: true}}, MaxTokens: 64}
			_, _ = completer.Complete(t.Context(), request) // the recorder fails it
		}
		var ours, theirs recorder
		send(vertexOptions(config, &http.Client{Transport: &oauth2.Transport{Base: &ours, Source: tokens}})...)
		send(option.WithHTTPClient(&http.Client{Transport: &theirs}),
			vertex.WithCredentials(t.Context(), config.Region, config.Project, &google.Credentials{TokenSource: tokens}))
		if diff := cmp.Diff(theirs, ours); diff != "" || ours.Body == nil {
			t.Errorf("%s: got %+v\n%s", config.Region, ours, diff)
		}
	}
}
