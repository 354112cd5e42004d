package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/server"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/provider"
)

type serveOptions struct {
	server.Config
	listen, mode       string
	sessionMiB, logMiB int
	untilInputEnds     bool
}

func (a *app) serveCommand() *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the gate over HTTP, for a team or an agent of your own",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Home, o.Logger = a.home, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			if err := o.complete(); err != nil {
				return err
			}
			return o.serve(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8787", "the `address` to listen on")
	flags.StringVar(&o.TokenFile, "token-file", "", "a `file` with one token a line, then an optional name; made if absent (default: tokens, in the settings folder)")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "a PEM `file` with the certificate chain")
	flags.StringVar(&o.TLSKey, "tls-key", "", "a PEM `file` with the certificate's key")
	flags.StringArrayVar(&o.Workspaces, "workspace", nil, "a `folder` in which the gate may look at the disk (repeatable)")
	flags.StringVar(&o.SettingsFile, "settings", "", settingsUsage)
	flags.StringVar(&o.mode, "mode", "", modeUsage)
	flags.StringVar(&o.Redis, "redis", "", "keep sessions in the Redis or Valkey at this `URL` (default: $AUTOGATE_REDIS_URL, else in memory)")
	flags.IntVar(&o.sessionMiB, "session-memory", session.DefaultMemory>>20, "`MiB` for sessions in memory; the least recently used are forgotten")
	flags.IntVar(&o.logMiB, "log-size", 2048, "`MiB` of decisions that the log keeps")
	flags.Float64Var(&o.Rate, "rate", 50_000, "requests a second for each token")
	flags.Float64Var(&o.ModelRate, "model-rate", 20, "calls a second that each token may have the model judge")
	flags.DurationVar(&o.Deadline, "deadline", 190*time.Second, "the longest that a request may take")
	flags.DurationVar(&o.Drain, "drain", 20*time.Second, "how long requests may go on at shutdown")
	flags.StringVar(&o.OTLPEndpoint, "otlp-endpoint", "", "send traces and logs to the OTLP/HTTP collector at this `URL` (default: $OTEL_EXPORTER_OTLP_ENDPOINT)")
	flags.BoolVar(&o.Undo, "undo", false, "save what calls may destroy, for a server that only you use, on the machine where they run")
	flags.BoolVar(&o.untilInputEnds, "until-input-ends", false, "stop when standard input closes, so as to end with a parent process")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (o *serveOptions) complete() (err error) {
	if !(o.Rate > 0 && o.ModelRate > 0 && o.Deadline > 0 && o.Drain > 0 && o.sessionMiB > 0 && o.logMiB > 0) { //nolint:staticcheck // so that NaN fails too
		return errors.New("--rate, --model-rate, --deadline, --drain, --session-memory and --log-size must be positive")
	}
	if o.mode != "" {
		if o.Mode, err = decision.ParseMode(o.mode); err != nil {
			return err
		}
	}
	for i, folder := range o.Workspaces {
		if o.Workspaces[i], err = realFolder(folder); err != nil {
			return fmt.Errorf("--workspace %s: %w", folder, err)
		}
	}
	o.SessionMemory, o.LogSize = o.sessionMiB<<20, int64(o.logMiB)<<20
	o.TokenFile = cmp.Or(o.TokenFile, filepath.Join(paths.Config(o.Home), "tokens"))
	o.Redis = cmp.Or(o.Redis, os.Getenv("AUTOGATE_REDIS_URL"))
	o.Classifier = provider.Factory(o.Home)
	return nil
}

func realFolder(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		err = errors.New("not a folder")
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (o *serveOptions) serve(cmd *cobra.Command) error {
	defer catchInterrupts(cmd)()
	service, err := server.New(cmd.Context(), o.Config)
	if err != nil {
		return err
	}
	defer service.Close()
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return err
	}
	scheme := "https"
	if o.TLSCert == "" {
		scheme = "http"
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			o.Logger.Warn("tokens and calls cross the network unencrypted: give --tls-cert and --tls-key, or put a TLS proxy in front")
		}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "listening on %s://%s\n", scheme, listener.Addr())
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if o.untilInputEnds {
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // a failure ends the input too
			stop()
		}()
	}
	return service.Serve(ctx, listener)
}
