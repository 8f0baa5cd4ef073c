classdef mbs_remote < handle
  % Both ends of the mbs coupling protocol, version 1 (docs/protocol.md). It always dials.
  % Octave needs its package "sockets". MATLAB uses tcpclient, which has not been tried.
  %
  % As the master of "mbs serve MODEL --listen 7400":
  %
  %   plant = mbs_remote(7400);
  %   plant.subsystem();              % fills plant.inputs, outputs, defaults and step
  %   y = plant.advance(0.01, 2.0);   % a row of 1 to 4 coefficients for each input
  %   plant.close();
  %
  % As a force that a model calls:
  %
  %   peer = mbs_remote(7400);
  %   peer.serve_function(@(x) -100*x(1) - 2*x(2), 2, 1);
  %
  % A peer that fails raises the error mbs:peer. The machine must be little-endian.

  properties (SetAccess = private)
    inputs = {};
    outputs = {};
    defaults = [];
    step = 0;
  end

  properties (Access = private)
    link = [];
    peer = '';
    timeout = 10;
    octave = false;
    leads = false;
  end

  methods
    function self = mbs_remote(port, host, timeout)
      % Dials a port, by default on 127.0.0.1 and with a time-out of 10 s. The port may be 'HOST:PORT', as mbs prints it.
      if nargin < 2, host = '127.0.0.1'; end
      if nargin > 2, self.timeout = timeout; end
      if ischar(port)
        colon = max([0 find(port == ':')]);
        if colon > 1, host = port(1:colon-1); end
        port = str2double(port(colon+1:end));
      end
      if ~isscalar(port) || ~any(port == 0:65535), error('mbs:usage', 'write PORT or HOST:PORT, with a port up to 65535'); end
      self.peer = sprintf('%s:%d', host, port);
      self.octave = exist('OCTAVE_VERSION', 'builtin') ~= 0;
      if ~self.octave
        self.link = tcpclient(host, port, 'Timeout', self.timeout, 'EnableTransferDelay', false);
        return
      end
      pkg('load', 'sockets'); % it cannot set TCP_NODELAY, so each message goes in one write
      self.link = socket(AF_INET, SOCK_STREAM, 0);
      try
        connect(self.link, struct('addr', host, 'port', port));
      catch problem
        self.fail(['cannot be reached: ' problem.message '; start the side that listens first']);
      end
    end

    function close(self)
      if self.octave && ~isempty(self.link), disconnect(self.link); end
      self.link = [];
    end

    function subsystem(self)
      % Makes this end the master of the peer's subsystem.
      self.greet(1, 2);
      body = self.receive(1, []);
      if numel(body) < 16, self.fail('sent a bad description'); end
      counts = double(typecast(body(1:8), 'uint32'));
      last = 16 + 8*counts(1);
      if numel(body) < last || sum(body(last+1:end) == 10) ~= sum(counts), self.fail('sent a bad description'); end
      numbers = typecast(body(9:last), 'double');
      names = strsplit(native2unicode([body(last+1:end) uint8(10)], 'UTF-8'), char(10));
      self.step = numbers(1);
      self.defaults = numbers(2:end)';
      self.inputs = names(1:counts(1));
      self.outputs = names(counts(1) + (1:counts(2)));
      self.leads = true;
    end

    function y = advance(self, t, u)
      % Runs to t seconds, and returns a column of outputs. Row i of u holds the coefficients of
      % input i in the time since this call's start, the constant first. Without u, the defaults apply.
      if nargin < 3, u = self.defaults; end
      if ~self.leads, error('mbs:usage', 'call subsystem before advance'); end
      if ~isscalar(t) || ~isreal(t), error('mbs:usage', 't must be one real number'); end
      if size(u, 1) ~= numel(self.inputs) || size(u, 2) > 4 || ~isreal(u)
        error('mbs:usage', 'u needs %d rows of at most 4 real coefficients', numel(self.inputs));
      end
      p = zeros(4, numel(self.inputs));
      p(1:size(u, 2), :) = double(u');
      self.post(2, typecast([double(t) p(:)'], 'uint8'));
      y = typecast(self.receive(4, 8*numel(self.outputs)), 'double')';
    end

    function serve(self, inputs, outputs, advance, state, step)
      % Offers a subsystem until the master leaves. inputs and outputs are cells of names.
      % [y, state] = advance(t, u, state) runs from the present time to t, which may be the same,
      % with u as in the method advance. step is a suggestion in s.
      if nargin < 6, step = 0; end
      self.greet(2, 1);
      names = unicode2native(sprintf('%s\n', inputs{:}, outputs{:}), 'UTF-8');
      counts = uint32([numel(inputs) numel(outputs)]);
      self.post(1, [typecast(counts, 'uint8') typecast([double(step) nan(1, numel(inputs))], 'uint8') names]);
      self.answer(2, 8 + 32*numel(inputs), numel(outputs), @(x, s) advance(x(1), reshape(x(2:end), 4, [])', s), state);
    end

    function serve_function(self, f, count_in, count_out)
      % Offers y = f(x), for a column x, until the caller leaves. f must keep no state.
      self.greet(3, 1);
      self.post(1, typecast(uint32([count_in count_out]), 'uint8'));
      self.answer(3, 8*count_in, count_out, @(x, s) deal(f(x'), s), []);
    end
  end

  methods (Access = private)
    function answer(self, request, bytes, count, compute, state)
      while self.await_request()
        x = typecast(self.receive(request, bytes), 'double');
        try
          [y, state] = compute(x, state);
          if numel(y) ~= count || ~isreal(y), error('mbs:usage', 'the result must be %d real numbers', count); end
        catch problem
          text = unicode2native(problem.message, 'UTF-8');
          self.post(5, text(1:min(numel(text), 4096)));
          self.close();
          rethrow(problem);
        end
        self.post(4, typecast(double(y(:)'), 'uint8'));
      end
      self.close();
    end

    function more = await_request(self)
      % Octave waits for any time. tcpclient cannot see a peer leave, so there a time-out's silence means that.
      if self.octave
        while ~self.readable(0.5), end
        [~, count] = recv(self.link, 1, MSG_PEEK);
        more = count > 0;
      else
        start = tic;
        while self.link.NumBytesAvailable == 0 && toc(start) < self.timeout, pause(0); end
        more = self.link.NumBytesAvailable > 0;
      end
    end

    function ready = readable(self, seconds)
      ready = select(self.link + 1, self.link, [], [], seconds) > 0;
    end

    function fail(self, reason)
      self.close();
      error('mbs:peer', 'peer %s %s', self.peer, reason);
    end

    function greet(self, own, wanted)
      self.put([uint8('MBSC') typecast(uint16([1 own]), 'uint8')]);
      greeting = self.take(8);
      numbers = typecast(greeting(5:8), 'uint16');
      if ~isequal(greeting(1:4), uint8('MBSC')) || numbers(1) < 1, self.fail('does not speak the mbs protocol'); end
      if numbers(2) ~= wanted, self.fail(sprintf('has role %d, where role %d is needed', numbers(2), wanted)); end
    end

    function post(self, kind, body)
      self.put([typecast(uint32([kind numel(body)]), 'uint8') body]);
    end

    function body = receive(self, wanted, bytes)
      header = double(typecast(self.take(8), 'uint32'));
      if header(1) == 5 && header(2) <= 4096, self.fail(['reports: ' char(self.take(header(2)))]); end
      if header(1) ~= wanted || header(2) > 2^24 || (~isempty(bytes) && header(2) ~= bytes)
        self.fail(sprintf('broke the protocol with a message of type %d and %d bytes', header));
      end
      body = self.take(header(2));
    end

    function put(self, data)
      if isempty(self.link), self.fail('is no longer connected'); end
      if ~self.octave
        write(self.link, data);
      elseif send(self.link, data) ~= numel(data)
        self.fail('is no longer connected');
      end
    end

    function data = take(self, bytes)
      data = zeros(1, 0, 'uint8');
      while numel(data) < bytes
        if self.octave
          if ~self.readable(self.timeout), self.fail(sprintf('did not answer within %g s', self.timeout)); end
          part = recv(self.link, bytes - numel(data));
        else
          part = read(self.link, bytes - numel(data), 'uint8');
        end
        if isempty(part), self.fail('closed the connection'); end
        data = [data part]; %#ok<AGROW>
      end
    end
  end
end
