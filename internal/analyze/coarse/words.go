package coarse

import "strings"

// signals lists the names by which code, in any language, shows what it can reach. "A.b" is b after A and any of
// . :: -> \ or after "new". A name in bare counts only where it is not a member of something else.
var signals = [...]struct {
	kind        Kind
	names, bare string
}{
	{Starts, `Kernel.system Kernel.exec Kernel.spawn IO.popen popen2 popen2e popen3 capture2 capture2e capture3 Open3 PTY Process.spawn Process.Start Process.start
		Process.run Process.runSync new.Process ProcessStartInfo ProcessBuilder Runtime.getRuntime commandLine exec.Command exec.CommandContext StartProcess syscall.Exec
		Command.new System.cmd System.shell Port.open os.cmd os.execute os.system io.popen sh.Run sh.RunV sh.Output c.run ctx.run session.run subprocess child_process
		execSync execFileSync spawnSync executableURL launchPath sys.process Artisan.call executable exec.Cmd xshell duct`,
		"system exec sh spawn popen shell_exec passthru proc_open pcntl_exec readpipe qx system2 javaexec COMMAND"},
	{Requests, `Net.HTTP URI.open HTTParty Faraday RestClient Excon Typhoeus TCPSocket UDPSocket curl_init curl_exec fsockopen stream_socket_client GuzzleHttp
		Http.get Http.post Http.put Http.patch Http.delete Http.withToken Http.withHeaders LWP HTTP.Tiny IO.Socket http.Get http.Head http.Post http.PostForm http.NewRequest
		http.NewRequestWithContext http.Client http.DefaultClient Dial DialContext DialTimeout DialTCP DialUDP DialHTTP RoundTrip new.Socket Socket.tcp hyper reqwest ureq TcpStream.connect UdpSocket new.URL toURL HttpURLConnection openConnection openStream
		HttpClient OkHttpClient WebClient RestTemplate URLSession HTTPoison Req Finch Tesla httpc requests.get requests.post requests.put requests.delete urlopen axios
		http.get http.post http.put http.patch http.delete http.read Dio Alamofire AF.request Unirest Jsoup.connect sttp isahc surf.get surf.post`, "socket fetch"},
	{Service, `smtp.SendMail grpc.Dial lettre JavaMailSender Swoosh deliver deliver_now deliver_later perform_later perform_async
		Mail.to Mail.send Mail.raw Notification.send Storage.disk SSHKit KafkaProducer KafkaTemplate KafkaConsumer KafkaListener RabbitListener JmsListener SqsListener ServiceBusProcessor ServiceBusSender Process.kill syscall.Kill unix.Kill os.FindProcess Aws aws awssdk AWS Amazon ExAws Azure azblob
		Stripe stripe Twilio twilio SendGrid sendgrid Slack slack Octokit octocrab kubernetes kube sarama amqp lapin Bunny nats pubsub bigquery BigQuery firestore Firebase`, "mail kill posix_kill"},
	{Database, `sql.Open sqlx pgx pgxpool gorm mongo mongodb redis Redis diesel rusqlite tokio_postgres sea_orm DriverManager JdbcTemplate EntityManager JpaRepository Sql.newInstance
		DbContext AddDbContext SqlConnection NpgsqlConnection MySqlConnection SqliteConnection establish_connection Base.connection Sequel PG Mysql2 SQLite3 Mongo PDO mysqli
		mysqli_connect pg_connect DB.connection DB.statement DB.unprepared DBI Postgrex`, ""},
	{Records, `ActiveRecord ApplicationRecord find_each find_in_batches in_batches find_by update_column update_columns upsert_all insert_all DB.table Eloquent Repo SaveChanges SaveChangesAsync`, ""},
	{Wipes, `delete_all destroy_all update_all destroy_by delete_by flushall flushdb FlushAll FlushDB forceDelete EnsureDeleted EnsureDeletedAsync ExecuteDelete
		ExecuteDeleteAsync DropTable dropDatabase deleteAllInBatch`, ""},
	{Deletes, `unlink rm_f rm_r rm_rf rmtree remove_tree remove_dir_all remove_entry remove_entry_secure remove_file FileUtils.rm FileUtils.remove FileUtils.remove_dir File.rm
		File.delete File.Delete Files.delete deleteIfExists Directory.Delete os.Remove os.remove RemoveAll deleteRecursively deleteDir deleteDirectory removeItem rmSync unlinkSync
		Storage.delete REMOVE_RECURSE`, "rm delete"},
	{Writes, `File.write IO.write binwrite file_put_contents WriteFile os.Create fs.write File.create writeText Files.write Files.writeString WriteAllText WriteAllLines
		WriteAllBytes writeFileSync write_file File.truncate os.Truncate`, "truncate"},
	{Opens, "File.open File.new IO.File IO.sysopen OpenFile OpenOptions FileWriter FileOutputStream StreamWriter Pathname", "open fopen sysopen"},
	{Moves, `FileUtils.mv FileUtils.move FileUtils.cp FileUtils.copy FileUtils.install FileUtils.ln FileUtils.touch cp_r ln_s ln_sf File.rename File.link os.Rename fs.rename fs.copy
		Files.move Files.copy File.Move File.Copy copyTo copyRecursively moveItem copyItem symlink Symlink createSymbolicLink chmod chmod_R Chmod chown`, "rename mv cp move copy link"},
	{Reads, "File.read IO.read binread File.readlines IO.readlines File.foreach IO.foreach file_get_contents readfile ReadFile os.Open read_to_string read_file ReadAllText", ""},
	{Variable, "ENV $ENV $_ENV $_SERVER getenv Getenv LookupEnv Environ env.var get_env fetch_env GetEnvironmentVariable", "env"},
	{Loads, "", "require require_relative require_once include include_once load"},
	{Hides, `instance_eval class_eval module_eval send __send__ public_send const_get constantize File.method FileUtils.method Kernel.method chdir FileUtils.cd Fiddle FFI
		call_user_func call_user_func_array create_function ReflectionFunction CORE`, "eval syscall dl method"},
}

func indexSignals() (names, bare map[string]Kind) {
	names, bare = make(map[string]Kind, 512), make(map[string]Kind, 64)
	for _, signal := range signals {
		for name := range strings.FieldsSeq(signal.names) {
			names[name] = signal.kind
		}
		for name := range strings.FieldsSeq(signal.bare) {
			bare[name] = signal.kind
		}
	}
	return names, bare
}

const (
	// homeWords stand for the home folder, and pathWords only put a path together.
	homeWords = "home home_dir homedir UserHomeDir user_home HOME user.home UserProfile homeDirectoryForCurrentUser NSHomeDirectory"
	pathWords = "File Dir file join Join expand_path Path Paths path of get resolve filepath new from dirs unwrap System getProperty getenv Getenv os ENV $ENV URI parse"
	// commandWords only put a command together.
	commandWords = "arg args listOf of List status output spawn expect unwrap Run Output start waitFor"
	// scratchWords give a folder that holds nothing of value.
	scratchWords = "buildDirectory buildDir temporaryDir TempDir MkdirTemp CreateTemp mktmpdir Tempfile tempdir createTempDirectory GetTempPath"
	// outerFolders hold what belongs to the person or the machine.
	outerFolders = "~ .. /Applications /Library /System /Users /Volumes /home /root /etc /usr /opt /srv /mnt /media /var /data"
)
