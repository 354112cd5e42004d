package anthropic

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2/bedrock"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/vertex"
	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/provider/wire"
)

// bedrockVersion is the API version that every model on Bedrock takes. Those before Claude 4.7 refuse the SDK's.
const bedrockVersion = "bedrock-2023-05-31"

// BedrockURL is where Bedrock requests go.
func BedrockURL(config classifier.Config) string {
	return cmp.Or(config.BaseURL, "https://bedrock-runtime."+config.Region+".amazonaws.com")
}

// NewBedrock returns a Completer for Amazon Bedrock. Without a key it uses the
// usual AWS credentials, with the shared files of the given home.
func NewBedrock(config classifier.Config, home string) (classifier.Completer, error) {
	key, signIn, err := cloudAccess(config)
	if err != nil {
		return nil, err
	}
	const keyVariable = "AWS_BEARER_TOKEN_BEDROCK"
	if key == "" && config.Profile == "" && config.BaseURL == "" {
		key = os.Getenv(keyVariable)
	}
	defer wire.HideEnv(keyVariable, "AWS_ENDPOINT_URL", "AWS_CA_BUNDLE", "AWS_EC2_METADATA_SERVICE_ENDPOINT")()

	account := aws.Config{Region: config.Region, BearerAuthTokenProvider: bedrock.NewStaticBearerTokenProvider(key)}
	if key == "" {
		account, err = awsconfig.LoadDefaultConfig(context.Background(),
			awsconfig.WithRegion(config.Region),
			awsconfig.WithHTTPClient(signIn),
			awsconfig.WithDefaultsMode(aws.DefaultsModeStandard), // "auto" would go to the network here
			awsconfig.WithSharedConfigProfile(config.Profile),
			awsconfig.WithSharedConfigFiles([]string{filepath.Join(home, ".aws", "config")}),
			awsconfig.WithSharedCredentialsFiles([]string{filepath.Join(home, ".aws", "credentials")}),
		)
		if err != nil {
			return nil, fmt.Errorf("reading the AWS configuration: %w", err)
		}
	}
	config.APIVersion = cmp.Or(config.APIVersion, bedrockVersion)
	return newCompleter(config, bedrock.WithConfig(account), option.WithBaseURL(wire.WithoutQuery(BedrockURL(config))))
}

// NewVertex returns a Completer for Google Vertex AI. A key is an access token;
// without one it uses Application Default Credentials.
func NewVertex(config classifier.Config) (classifier.Completer, error) {
	key, signIn, err := cloudAccess(config)
	if err != nil {
		return nil, err
	}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, signIn)
	credentials := &google.Credentials{TokenSource: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: key})}
	if key == "" {
		if credentials, err = google.FindDefaultCredentials(ctx, "https://www.googleapis.com/auth/cloud-platform"); err != nil {
			return nil, err
		}
	}
	// The SDK also builds a client of its own, which goes unused, but which these would make run a program.
	defer wire.HideEnv("GOOGLE_API_", "EXPERIMENTAL_GOOGLE_API_")()
	options := []option.RequestOption{vertex.WithCredentials(ctx, config.Region, config.Project, credentials)}
	if config.BaseURL != "" {
		gateway, err := url.Parse(wire.Root(config.BaseURL))
		if err != nil {
			return nil, fmt.Errorf("classifier.baseURL: %w", err)
		}
		// The SDK writes Vertex's path only below a bare address, so a gateway's own goes in afterwards.
		options = append(options, option.WithBaseURL(gateway.Scheme+"://"+gateway.Host), below(gateway))
	}
	return newCompleter(config, options...)
}

func below(base *url.URL) option.RequestOption {
	return option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		request.URL.Path, request.URL.RawPath = base.Path+request.URL.Path, base.EscapedPath()+request.URL.EscapedPath()
		return next(request)
	})
}

// cloudAccess returns the configured key, if any, and the client that fetches credentials otherwise.
func cloudAccess(config classifier.Config) (key string, signIn *http.Client, err error) {
	transport, err := wire.Transport(config)
	if err != nil {
		return "", nil, err
	}
	key, err = keys.Read(config)
	return key, &http.Client{Transport: transport, Timeout: 20 * time.Second}, err
}
