package anthropic

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
)

// NewVertex returns a Completer for Google Vertex AI. A key is an access token;
// without one it uses Application Default Credentials.
//
// The SDK's vertex package links Google's whole API transport, for a client that
// would go unused. A test holds these requests equal to that package's.
func NewVertex(config classifier.Config) (classifier.Completer, error) {
	key, signIn, err := cloudAccess(config)
	if err != nil {
		return nil, err
	}
	tokens := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: key})
	if key == "" {
		ctx := context.WithValue(context.Background(), oauth2.HTTPClient, signIn)
		if tokens, err = google.DefaultTokenSource(ctx, "https://www.googleapis.com/auth/cloud-platform"); err != nil {
			return nil, err
		}
	}
	client, err := wire.Client(config)
	if err != nil {
		return nil, err
	}
	client.Transport = &oauth2.Transport{Base: client.Transport, Source: tokens}
	return newCompleter(config, vertexOptions(config, client)...)
}

func vertexOptions(config classifier.Config, client *http.Client) []option.RequestOption {
	root := wire.Root(cmp.Or(config.BaseURL, vertexURL(config.Region)))
	models := fmt.Sprintf("%s/v1/projects/%s/locations/%s/publishers/anthropic/models/", root, url.PathEscape(config.Project), url.PathEscape(config.Region))
	rewrite := func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		if err := toVertex(request, models); err != nil {
			return nil, err
		}
		return next(request)
	}
	return []option.RequestOption{option.WithBaseURL(root), option.WithHTTPClient(client), option.WithMiddleware(rewrite)}
}

func vertexURL(region string) string {
	switch region {
	case "global":
		return "https://aiplatform.googleapis.com"
	case "us", "eu":
		return "https://aiplatform." + region + ".rep.googleapis.com"
	}
	return "https://" + region + "-aiplatform.googleapis.com"
}

// toVertex moves the model from the body to the path, and the API's version from a header to the body.
func toVertex(request *http.Request, models string) (err error) {
	var body map[string]any
	if err := json.UnmarshalRead(request.Body, &body); err != nil {
		return err
	}
	if request.URL, err = url.Parse(models + url.PathEscape(fmt.Sprint(body["model"])) + ":rawPredict"); err != nil {
		return err
	}
	delete(body, "model")
	body["anthropic_version"] = request.Header.Get("anthropic-version")
	request.Header.Del("anthropic-version")
	data, err := json.Marshal(body, json.Deterministic(true))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	return err
}
